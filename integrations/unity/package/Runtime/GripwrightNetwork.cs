using System;
using UnityEngine;

namespace Gripwright
{
    /// <summary>
    /// Sends a player's head and hands over any transport, or shows another player's. Give each packet of
    /// <see cref="Send"/> to an unreliable channel, and each that arrives to <see cref="Receive"/>.
    /// </summary>
    [AddComponentMenu("XR/Gripwright Network")]
    [DefaultExecutionOrder(10001)]
    public sealed class GripwrightNetwork : MonoBehaviour
    {
        [Tooltip("Either hand of the player. For another player, the Source of both is Network.")]
        public GripwrightHand hand;

        [Tooltip("It is sent, or for another player moved.")]
        public Transform head;

        [Range(10, 90)] public float packetsPerSecond = 45;

        readonly byte[] packet = new byte[World.MaxPacket];
        float sinceSent;

        /// <summary>The bytes are valid only during the call.</summary>
        public event Action<ArraySegment<byte>> Send;

        /// <summary>Players with the same number understand each other's packets.</summary>
        public uint Fingerprint => hand.World.Fingerprint();

        /// <summary>Says whether it was a packet. Any bytes are safe.</summary>
        public bool Receive(ArraySegment<byte> bytes) => hand != null && hand.IsBound && hand.IsRemote && hand.World.ReadPacket(hand.Number / 2, bytes);

        /// <summary>The player as they are now.</summary>
        public ArraySegment<byte> Capture() =>
            new ArraySegment<byte>(packet, 0, hand.World.WritePacket(hand.Number / 2, head == null ? (Pose?)null : new Pose(head.position, head.rotation), packet));

        void LateUpdate()
        {
            if (hand == null || !hand.IsBound) return;
            if (hand.IsRemote)
            {
                var place = hand.World.Head(hand.Number / 2);
                if (place != null && head != null) head.SetPositionAndRotation(place.Value.position, place.Value.rotation);
                return;
            }
            sinceSent += Time.unscaledDeltaTime;
            if (sinceSent < 1 / packetsPerSecond) return;
            sinceSent %= 1 / packetsPerSecond;
            Send?.Invoke(Capture());
        }
    }
}
