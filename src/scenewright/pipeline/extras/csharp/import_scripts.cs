// inputs: the paths of scripts that a refresh overlooked.
foreach (var path in inputs)
    AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
UnityEditor.Compilation.CompilationPipeline.RequestScriptCompilation();
return true;
