// inputs: the longest edge in pixels.
// Each pane of the main window draws itself. Reading the screen would show whatever lies on top of Unity.
if (Application.isBatchMode)
    throw new InvalidOperationException("An Editor in batch mode has no window.");

var members = System.Reflection.BindingFlags.Instance
    | System.Reflection.BindingFlags.Public
    | System.Reflection.BindingFlags.NonPublic;
var paneType = typeof(EditorWindow).Assembly.GetType("UnityEditor.GUIView", true);
var windowOf = paneType.GetProperty("window", members);
var placeOf = paneType.GetProperty("screenPosition", members);
var repaint = paneType.GetMethod("RepaintImmediately", members);
var grab = paneType.GetMethod("GrabPixels", members);
var showMode = windowOf == null ? null : windowOf.PropertyType.GetField("m_ShowMode", members);
var mainWindowMode = 4;
if (placeOf == null || repaint == null || grab == null || showMode == null)
    throw new NotSupportedException("This version of Unity cannot draw its window for a capture.");

var panes = Resources.FindObjectsOfTypeAll(paneType)
    .Where(each => (UnityEngine.Object)windowOf.GetValue(each) != null)
    .Where(each => Convert.ToInt32(showMode.GetValue(windowOf.GetValue(each))) == mainWindowMode)
    .Select(each => new { view = each, place = (Rect)placeOf.GetValue(each) })
    .Where(each => each.place.width >= 1 && each.place.height >= 1)
    .ToList();
if (panes.Count == 0)
    throw new InvalidOperationException("The Editor's main window has nothing to show.");

var density = EditorGUIUtility.pixelsPerPoint;
var left = panes.Min(each => each.place.xMin);
var bottom = panes.Max(each => each.place.yMax);
var fullWidth = Mathf.CeilToInt((panes.Max(each => each.place.xMax) - left) * density);
var fullHeight = Mathf.CeilToInt((bottom - panes.Min(each => each.place.yMin)) * density);
var scale = Mathf.Min(1f, (float)int.Parse(inputs[0]) / Mathf.Max(fullWidth, fullHeight));
var width = Mathf.Max(1, Mathf.RoundToInt(fullWidth * scale));
var height = Mathf.Max(1, Mathf.RoundToInt(fullHeight * scale));

var previousTarget = RenderTexture.active;
var whole = new Texture2D(fullWidth, fullHeight, TextureFormat.RGB24, true);
var readable = new Texture2D(width, height, TextureFormat.RGB24, false);
var borrowed = new List<RenderTexture>();
try
{
    whole.SetPixels32(new Color32[fullWidth * fullHeight]);
    foreach (var pane in panes)
    {
        var area = new Rect(0, 0, Mathf.Floor(pane.place.width * density), Mathf.Floor(pane.place.height * density));
        var drawn = RenderTexture.GetTemporary((int)area.width, (int)area.height, 0, RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear);
        var upright = RenderTexture.GetTemporary(drawn.descriptor);
        borrowed.Add(drawn);
        borrowed.Add(upright);
        repaint.Invoke(pane.view, null);
        grab.Invoke(pane.view, new object[] { drawn, area });
        var flipped = SystemInfo.graphicsUVStartsAtTop;
        Graphics.Blit(drawn, upright, new Vector2(1, flipped ? -1 : 1), new Vector2(0, flipped ? 1 : 0));
        RenderTexture.active = upright;
        whole.ReadPixels(area, (int)((pane.place.xMin - left) * density), (int)((bottom - pane.place.yMax) * density));
    }
    whole.Apply();

    var scaled = RenderTexture.GetTemporary(width, height, 0, RenderTextureFormat.ARGB32);
    borrowed.Add(scaled);
    Graphics.Blit(whole, scaled);
    RenderTexture.active = scaled;
    readable.ReadPixels(new Rect(0, 0, width, height), 0, 0);
    var base64 = Convert.ToBase64String(ImageConversion.EncodeToPNG(readable));
    return new { width, height, encoding = "png", base64, source = "window" };
}
finally
{
    RenderTexture.active = previousTarget;
    borrowed.ForEach(RenderTexture.ReleaseTemporary);
    UnityEngine.Object.DestroyImmediate(whole);
    UnityEngine.Object.DestroyImmediate(readable);
}
