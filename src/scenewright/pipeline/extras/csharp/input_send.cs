// after: input_reflection
// inputs: a token, the device's layout, the seconds within which it must start, the seconds between
// the last two states, and then the states, each as "control=number" or "control=x,y".
// Each state is queued after one of the game's own input updates and read back after a later one.
// An update run from here, or a control read from here, would be the Editor's and not the game's.
var inputSystem = TypeNamed("UnityEngine.InputSystem.InputSystem");
var handler = InputHandler();
if (inputSystem == null || handler == 0)
    return new { state = "old_input" };
if (!EditorApplication.isPlaying || EditorApplication.isPaused)
    return new { state = EditorApplication.isPlaying ? "paused" : "stopped" };

// A real gamepad would overwrite our state with its own.
var layout = inputs[1];
var device = layout == "Gamepad"
    ? Call(inputSystem, "GetDevice", "ScenewrightGamepad")
    : Get(TypeNamed("UnityEngine.InputSystem." + layout), "current");
if (device == null)
{
    device = Call(inputSystem, "AddDevice", layout, "Scenewright" + layout, null);
    WhenPlayEnds(() => { if ((bool)Get(device, "added")) Call(inputSystem, "RemoveDevice", device); });
}

var states = inputs.Skip(4).Select(text => text.Split('=')).Select(parts => new
{
    control = Call(device, "TryGetChildControl", parts[0]),
    numbers = parts[1].Split(',').Select(number => float.Parse(number, invariant)).ToArray(),
}).ToList();
if (states.Any(each => each.control == null))
{
    var controls = ((System.Collections.IEnumerable)Get(device, "children")).Cast<object>();
    return new { state = "no_control", controls = controls.Select(each => Get(each, "name")).ToList() };
}

// Unfocused, keys and the mouse go to the Editor. The Input System restores these when Play ends.
var unfocused = !Application.isFocused;
if (unfocused)
{
    Set(Get(inputSystem, "settings"), "backgroundBehavior", "IgnoreFocus");
    Set(Get(inputSystem, "settings"), "editorInputBehaviorInPlayMode", "AllDeviceInputAlwaysGoesToGameView");
}

var afterUpdate = inputSystem.GetEvent("onAfterUpdate");
var inputState = TypeNamed("UnityEngine.InputSystem.LowLevel.InputState");
var expires = EditorApplication.timeSinceStartup + double.Parse(inputs[2], invariant);
var hold = double.Parse(inputs[3], invariant);
var mostUpdates = 30;
var seen = 0;
var queued = false;
var updatesWaited = 0;
var seenFrame = -1;
var seenTime = 0.0;
Action listener = null;

var key = "scenewright.input." + inputs[0];
void Report(string outcome) => AppDomain.CurrentDomain.SetData(key, seen + " " + outcome);

void Finish(string outcome)
{
    afterUpdate.RemoveEventHandler(null, listener);
    Report(outcome);
}

void WhenPlayEnds(Action action)
{
    Action<PlayModeStateChange> once = null;
    once = change =>
    {
        if (change != PlayModeStateChange.ExitingPlayMode)
            return;
        EditorApplication.playModeStateChanged -= once;
        action();
    };
    EditorApplication.playModeStateChanged += once;
}

void Queue(object control, object wanted)
{
    var extensions = TypeNamed("UnityEngine.InputSystem.InputControlExtensions");
    var arguments = new object[] { device, null, Unity.Collections.Allocator.Temp };
    using ((IDisposable)Call(TypeNamed("UnityEngine.InputSystem.LowLevel.StateEvent"), "From", arguments))
    {
        Action<object, object> write = (part, amount) =>
            Call(extensions, "WriteValueFromObjectIntoEvent", part, arguments[1], amount);
        if (layout == "Mouse")
        {
            var position = (Vector2)Call(Get(device, "position"), "ReadUnprocessedValue");
            write(Get(device, "delta"), wanted is Vector2 ? (Vector2)wanted - position : Vector2.zero);
            write(Get(device, "scroll"), Vector2.zero);
        }
        write(control, wanted);
        Call(inputSystem, "QueueEvent", arguments[1]);
    }
}

void Advance()
{
    var update = Get(inputState, "currentUpdateType").ToString();
    if (update == "Editor" || update == "BeforeRender")
        return;
    var numbers = states[seen].numbers;
    var wanted = numbers.Length == 2 ? (object)new Vector2(numbers[0], numbers[1]) : numbers[0];
    var now = EditorApplication.timeSinceStartup;
    if (queued)
    {
        var read = Call(states[seen].control, "ReadUnprocessedValue");
        var gap = wanted is Vector2 ? Vector2.Distance((Vector2)read, (Vector2)wanted) : Mathf.Abs((float)read - numbers[0]);
        if (gap > 0.02f)
        {
            if (++updatesWaited > mostUpdates)
                Finish("unseen");
            return;
        }
        seen++;
        queued = false;
        updatesWaited = 0;
        seenFrame = Time.frameCount;
        seenTime = now;
        if (seen == states.Count)
            Finish("done");
        else
            Report("sending");
    }
    else if (seen == 0 && (now > expires || (string)AppDomain.CurrentDomain.GetData(key) == "0 expired"))
        Finish("expired");
    else if (Time.frameCount > seenFrame && (seen < states.Count - 1 || now >= seenTime + hold))
    {
        if (unfocused && !(bool)Get(device, "enabled"))
            Call(inputSystem, "EnableDevice", device);
        Queue(states[seen].control, wanted);
        queued = true;
        Report("sending");
    }
}

listener = () =>
{
    try { Advance(); }
    catch (Exception thrown) { Finish("error " + thrown.GetBaseException().Message); }
};
Report("waiting");
afterUpdate.AddEventHandler(null, listener);
WhenPlayEnds(() => afterUpdate.RemoveEventHandler(null, listener));
return new { state = "started", both = handler == 2 };
