using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Gripwright
{
    /// <summary>
    /// One hand's state. It is added to the hand at its first grab, so that a transition outlives the
    /// prop that began it. It runs after the Animator and the game's own scripts.
    /// </summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(10000)]
    sealed class HandPlayer : MonoBehaviour
    {
        static readonly List<HandPlayer> Enabled = new List<HandPlayer>();

        /// <summary>The interactors that were near this hand when they looked for theirs.</summary>
        readonly HashSet<Transform> interactors = new HashSet<Transform>();
        readonly List<Grasp> grasps = new List<Grasp>();

        public BoundHand Hand { get; private set; }

        /// <summary>
        /// An interactor's hand: the closest to it in the hierarchy, and then in space. The side is
        /// null where the toolkit does not know it.
        /// </summary>
        public static HandPlayer Of(Transform interactor, string side, HandData[] hands)
        {
            var known = Best(interactor, side);
            if (known != null) return known;
            foreach (var match in HandSearch.Near(interactor, hands))
            {
                var owner = ((SceneBone)match.Bones.First(bone => bone != null)).Node.gameObject;
                if (!owner.TryGetComponent(out HandPlayer player)) player = owner.AddComponent<HandPlayer>();
                player.Hand = player.Hand ?? new BoundHand(match);
                player.interactors.Add(interactor);
            }
            return Best(interactor, side);
        }

        static HandPlayer Best(Transform interactor, string side) => Enabled
            .Where(player => player.interactors.Contains(interactor) && (side == null || side == player.Hand.Data.side))
            .OrderByDescending(player => SharedAncestors(player.transform, interactor))
            .ThenBy(player => player.transform.position.ToVec().Distance(interactor.position.ToVec()))
            .FirstOrDefault();

        static int SharedAncestors(Transform a, Transform b) =>
            a == null ? 0 : b.IsChildOf(a) ? a.Depth() + 1 : SharedAncestors(a.parent, b);

        public void Grab(Grasp grasp)
        {
            grasps.Add(grasp);
            Hand.Grab(grasp.Grip, grasp.Hold, Time.unscaledTimeAsDouble);
        }

        /// <summary>A hand that still holds something else goes back to that grip.</summary>
        public void Release(Grasp grasp)
        {
            var wasPlaying = grasps.LastOrDefault() == grasp;
            grasps.Remove(grasp);
            if (!wasPlaying) return;
            var other = grasps.LastOrDefault();
            if (other == null) Hand.Release(Time.unscaledTimeAsDouble);
            else Hand.Grab(other.Grip, other.Hold, Time.unscaledTimeAsDouble);
        }

        void OnEnable() => Enabled.Add(this);

        void OnDisable() => Enabled.Remove(this);

        // A copy of the hand that was made with Instantiate has no binding yet.
        void LateUpdate() => Hand?.Update(Time.unscaledTimeAsDouble);
    }
}
