"""The numbers under which a controller's file stores parameter types and condition modes."""

PARAMETER_TYPES = {"Float": "1", "Int": "3", "Bool": "4", "Trigger": "9"}
CONDITION_MODES = {
    "If": "1",
    "IfNot": "2",
    "Greater": "3",
    "Less": "4",
    "Equals": "6",
    "NotEqual": "7",
}
TYPE_NAMES = {number: name for name, number in PARAMETER_TYPES.items()}
MODE_NAMES = {number: name for name, number in CONDITION_MODES.items()}
