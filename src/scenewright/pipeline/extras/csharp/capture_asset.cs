// inputs: the asset's path, the longest edge in pixels, and "preview" or "icon".
var assetPath = inputs[0];
var longestEdge = int.Parse(inputs[1]);
var asset = AssetDatabase.LoadMainAssetAtPath(assetPath);
if (asset == null)
    throw new ArgumentException("There is no asset at " + assetPath + ".");
if (SystemInfo.graphicsDeviceType == UnityEngine.Rendering.GraphicsDeviceType.Null)
    throw new InvalidOperationException("This Editor has no graphics device.");

var previousTarget = RenderTexture.active;
UnityEditor.Editor inspector = null;
Texture2D preview = null;
Texture2D readable = null;
RenderTexture scaled = null;
try
{
    if (inputs[2] == "preview")
    {
        // AssetPreview renders over later Editor ticks and at a fixed size. The inspector's own preview does neither.
        inspector = UnityEditor.Editor.CreateEditor(asset);
        var subAssets = AssetDatabase.LoadAllAssetRepresentationsAtPath(assetPath);
        if (inspector != null)
            preview = inspector.RenderStaticPreview(assetPath, subAssets, longestEdge, longestEdge);
    }
    var picture = preview != null ? preview : AssetPreview.GetMiniThumbnail(asset);
    if (picture == null)
        throw new InvalidOperationException(assetPath + " has neither a preview nor an icon.");

    var scale = (float)longestEdge / Mathf.Max(picture.width, picture.height);
    var width = Mathf.Max(1, Mathf.RoundToInt(picture.width * scale));
    var height = Mathf.Max(1, Mathf.RoundToInt(picture.height * scale));
    // Icons are not readable, so the pixels go by way of the GPU.
    scaled = RenderTexture.GetTemporary(width, height, 0, RenderTextureFormat.ARGB32);
    Graphics.Blit(picture, scaled);
    RenderTexture.active = scaled;
    readable = new Texture2D(width, height, TextureFormat.RGBA32, false);
    readable.ReadPixels(new Rect(0, 0, width, height), 0, 0);
    var base64 = Convert.ToBase64String(ImageConversion.EncodeToPNG(readable));
    return new { width, height, encoding = "png", base64, source = preview != null ? "preview" : "icon" };
}
finally
{
    RenderTexture.active = previousTarget;
    if (scaled != null)
        RenderTexture.ReleaseTemporary(scaled);
    // An inspector may hand out a texture that is an asset, which is not ours to destroy.
    foreach (var made in new UnityEngine.Object[] { readable, preview, inspector })
        if (made != null && !EditorUtility.IsPersistent(made))
            UnityEngine.Object.DestroyImmediate(made);
}
