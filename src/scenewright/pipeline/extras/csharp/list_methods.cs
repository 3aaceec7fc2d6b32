// inputs: the short name of a class that derives from UnityEngine.Object.
// Returns a line for each method that a listener can call: name|declaring class|parameter|...
var named = TypeCache.GetTypesDerivedFrom<UnityEngine.Object>()
    .Where(each => each.Name == inputs[0])
    .ToList();
if (named.Count != 1)
    return "";
var keywords = new System.Collections.Generic.Dictionary<Type, string>
{
    { typeof(bool), "bool" }, { typeof(int), "int" },
    { typeof(float), "float" }, { typeof(string), "string" },
};
Func<Type, string> nameOf = type =>
{
    if (!typeof(UnityEngine.Object).IsAssignableFrom(type))
        return keywords.ContainsKey(type) ? keywords[type] : type.Name;
    var assembly = type.Assembly.GetName().Name;
    var isModule = assembly.StartsWith("UnityEngine.") && assembly.EndsWith("Module");
    return type.FullName + ", " + (isModule ? "UnityEngine" : assembly);
};
return string.Join("\n", named[0].GetMethods()
    .Where(method => !method.IsGenericMethod && method.ReturnType == typeof(void))
    .Select(method => string.Join("|", new[] { method.Name, nameOf(method.DeclaringType) }
        .Concat(method.GetParameters().Select(each => nameOf(each.ParameterType))))));
