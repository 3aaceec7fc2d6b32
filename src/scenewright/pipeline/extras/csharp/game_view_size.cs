// inputs: none.
// In Editor code, Screen gives the size of whichever window is being drawn.
var size = Handles.GetMainGameViewSize();
return new[] { Mathf.RoundToInt(size.x), Mathf.RoundToInt(size.y) };
