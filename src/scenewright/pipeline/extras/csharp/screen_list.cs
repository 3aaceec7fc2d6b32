// after: screen_elements
// inputs: as for screen_elements.
return new
{
    playing = EditorApplication.isPlaying,
    paused = EditorApplication.isPaused,
    width = Mathf.RoundToInt(view.width),
    height = Mathf.RoundToInt(view.height),
    elements = listed.Select(Describe).ToList(),
};
