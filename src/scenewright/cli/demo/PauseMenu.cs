using UnityEngine;

public class PauseMenu : MonoBehaviour
{
    public GameObject panel;

    public void Resume()
    {
        panel.SetActive(false);
        Time.timeScale = 1;
    }
}
