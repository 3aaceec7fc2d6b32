// inputs: the source's global id, its instance id (empty for an asset), and the copy's instance id.
// Unity's API for instance ids differs by version, so they are read by reflection.
var idMethod = typeof(UnityEngine.Object).GetMethod("GetInstanceID");
var entityMethod = typeof(UnityEngine.Object).GetMethod("GetEntityId");
var toNumber = entityMethod == null ? null : entityMethod.ReturnType.GetMethod("ToULong");
Func<Component, string, bool> hasId = (each, id) =>
    toNumber != null && toNumber.IsStatic
        ? toNumber.Invoke(null, new[] { entityMethod.Invoke(each, null) }).ToString() == id
        : idMethod.Invoke(each, null).ToString() == id;
var loaded = Resources.FindObjectsOfTypeAll<Component>();
var copy = loaded.Single(each => hasId(each, inputs[2]));
GlobalObjectId globalId;
GlobalObjectId.TryParse(inputs[0], out globalId);
var original = inputs[1] == ""
    ? GlobalObjectId.GlobalObjectIdentifierToObjectSlow(globalId) as Component
    : loaded.Single(each => hasId(each, inputs[1]));
Undo.RecordObject(copy, "Copy Component");
if (!UnityEditorInternal.ComponentUtility.CopyComponent(original)
    || !UnityEditorInternal.ComponentUtility.PasteComponentValues(copy))
    throw new InvalidOperationException("Unity could not paste the values of " + original);
return "copied";
