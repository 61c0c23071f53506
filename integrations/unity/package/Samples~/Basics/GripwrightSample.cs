using UnityEngine;

namespace Gripwright.Samples
{
    /// <summary>Put it on a prop. It logs grabs, throws and detents, and fires along the aim when the grip's first layer is fully in.</summary>
    public sealed class GripwrightSample : MonoBehaviour
    {
        GripwrightHand holder;
        bool wasPulled;

        void Start()
        {
            GripwrightGrab prop;
            if (!TryGetComponent(out prop)) return;
            prop.Grabbed += hand =>
            {
                holder = holder != null ? holder : hand;
                Debug.Log($"{hand.name} took {name} by {hand.GripName}");
            };
            prop.Released += (hand, velocity) =>
            {
                if (holder == hand) holder = null;
                if (velocity != null) Debug.Log($"{name} flies at {velocity.Value.Linear}");
            };
            prop.DetentReached += (node, detent) => Debug.Log($"{node} is at {detent}");
        }

        void Update()
        {
            var isPulled = holder != null && holder.IsBound && holder.Layer(0) > 0.95f;
            if (isPulled && !wasPulled) Debug.Log($"{name} fires along {holder.State.AimForward}");
            wasPulled = isPulled;
        }
    }
}
