// Only the named assets are saved: SaveAssets would also write whatever else the user has left unsaved.
foreach (var assetPath in inputs)
    AssetDatabase.SaveAssetIfDirty(AssetDatabase.GUIDFromAssetPath(assetPath));
return inputs.Length;
