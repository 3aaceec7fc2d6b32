// inputs: a folder whose files were written behind Unity's back.
AssetDatabase.ImportAsset(inputs[0], ImportAssetOptions.ImportRecursive | ImportAssetOptions.ForceSynchronousImport);
return true;
