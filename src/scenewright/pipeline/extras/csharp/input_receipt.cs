// inputs: the token given to input_send, and whether to withdraw the input if it has not begun.
// The report is the number of states that the game has seen, and a word.
var key = "scenewright.input." + inputs[0];
if (inputs[1] == "True" && (string)AppDomain.CurrentDomain.GetData(key) == "0 waiting")
    AppDomain.CurrentDomain.SetData(key, "0 expired");
return new
{
    report = (string)AppDomain.CurrentDomain.GetData(key) ?? "0 lost",
    frame = Time.frameCount,
    running = EditorApplication.isPlaying && !EditorApplication.isPaused,
};
