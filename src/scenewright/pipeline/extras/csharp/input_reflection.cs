// A project may lack uGUI, TextMeshPro and the Input System, so their members are reached by name.
var anyMember = System.Reflection.BindingFlags.Instance | System.Reflection.BindingFlags.Static
    | System.Reflection.BindingFlags.Public | System.Reflection.BindingFlags.NonPublic
    | System.Reflection.BindingFlags.FlattenHierarchy;
var invariant = System.Globalization.CultureInfo.InvariantCulture;

Type TypeNamed(string fullName) => AppDomain.CurrentDomain.GetAssemblies()
    .Select(assembly => assembly.GetType(fullName)).FirstOrDefault(type => type != null);

object Unwrapped(Func<object> invoke)
{
    try { return invoke(); }
    catch (System.Reflection.TargetInvocationException thrown) { throw thrown.InnerException; }
}

// An owner is an object, or a Type for its static members.
System.Reflection.PropertyInfo PropertyOf(object owner, string member) =>
    (owner as Type ?? owner.GetType()).GetProperties(anyMember)
        .FirstOrDefault(property => property.Name == member)
    ?? throw new MissingMemberException(owner.ToString(), member);

object Get(object owner, string member) => PropertyOf(owner, member).GetValue(owner);

// Text is converted to the property's type.
void Set(object owner, string member, object given)
{
    var property = PropertyOf(owner, member);
    if (given is string && property.PropertyType.IsEnum)
        given = Enum.Parse(property.PropertyType, (string)given, true);
    else if (given is string)
        given = Convert.ChangeType(given, property.PropertyType, invariant);
    Unwrapped(() => { property.SetValue(owner, given); return null; });
}

object Call(object owner, string member, params object[] arguments)
{
    var method = (owner as Type ?? owner.GetType()).GetMethods(anyMember).FirstOrDefault(each =>
        each.Name == member && !each.IsGenericMethod && each.GetParameters().Length == arguments.Length
        && each.GetParameters().Zip(arguments, (parameter, given) => given == null || parameter.ParameterType.IsInstanceOfType(given)).All(fits => fits))
        ?? throw new MissingMethodException(owner.ToString(), member);
    return Unwrapped(() => method.Invoke(owner, arguments));
}

// 0 is the old Input Manager, 1 the Input System, and 2 both.
int InputHandler() => new SerializedObject(Resources.FindObjectsOfTypeAll<PlayerSettings>()[0])
    .FindProperty("activeInputHandler").intValue;

