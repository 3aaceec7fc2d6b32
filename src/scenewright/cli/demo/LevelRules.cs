using UnityEngine;

[CreateAssetMenu]
public class LevelRules : ScriptableObject
{
    public int coinsToWin = 10;
}
