// inputs: none.
// Unity's API for instance ids differs by version, so Pipeline describes each object.
var describe = AppDomain.CurrentDomain.GetAssemblies()
    .Select(assembly => assembly.GetType("Unity.Pipeline.Editor.Authoring.ObjectResolver"))
    .First(type => type != null)
    .GetMethod(
        "Describe",
        System.Reflection.BindingFlags.Static
            | System.Reflection.BindingFlags.Public
            | System.Reflection.BindingFlags.NonPublic,
        null,
        new[] { typeof(UnityEngine.Object) },
        null);
Func<Type, IEnumerable<string>> lineage = null;
lineage = type => type == null
    ? Enumerable.Empty<string>()
    : new[] { type.Name }.Concat(lineage(type.BaseType));

var listed = new List<object>();
Action<Transform, int> visit = null;
visit = (transform, depth) =>
{
    var item = transform.gameObject;
    var parts = item.GetComponents<Component>();
    listed.Add(new
    {
        identity = describe.Invoke(null, new object[] { item }),
        name = item.name,
        depth,
        activeSelf = item.activeSelf,
        activeInHierarchy = item.activeInHierarchy,
        tag = item.tag,
        components = parts.Select(part => part == null ? null : part.GetType().Name).ToArray(),
        types = parts.Where(part => part != null)
            .SelectMany(part => lineage(part.GetType()))
            .Distinct()
            .ToArray(),
    });
    foreach (Transform child in transform)
        visit(child, depth + 1);
};
var anyKept = Resources.FindObjectsOfTypeAll<GameObject>()
    .FirstOrDefault(item => item.scene.name == "DontDestroyOnLoad");
if (anyKept != null)
{
    foreach (var root in anyKept.scene.GetRootGameObjects())
    {
        if ((root.hideFlags & HideFlags.HideInHierarchy) == 0)
            visit(root.transform, 0);
    }
}
return listed;
