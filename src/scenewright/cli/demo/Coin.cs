using UnityEngine;

public class Coin : MonoBehaviour
{
    public int value = 1;
    public LevelRules rules;
}
