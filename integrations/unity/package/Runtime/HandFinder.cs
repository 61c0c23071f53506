using System.Linq;
using UnityEngine;

namespace Gripwright
{
    /// <summary>Finds the hand that goes with an interactor.</summary>
    static class HandFinder
    {
        /// <summary>In metres.</summary>
        const double Reach = 0.5;

        /// <summary>
        /// The closest to it in the hierarchy, and then in space. A model with no component gets one, as an
        /// animated hand. The side is null where the toolkit does not know it.
        /// </summary>
        public static GripwrightHand Of(Transform interactor, Side? side, HandData[] hands)
        {
            var known = Best(interactor, side);
            if (known != null || hands == null) return known;
            foreach (var match in HandSearch.Near(interactor, hands))
            {
                var first = ((SceneBone)match.Bones.First(bone => bone != null)).Node;
                var root = match.Bones.Where(bone => bone != null).All(bone => ((SceneBone)bone).Node.IsChildOf(first)) ? first : first.parent;
                if (Playback.Current.Hands.Any(other => other.source != HandSource.Animated && root.IsChildOf(other.transform))) continue;
                GripwrightHand hand;
                if (!root.TryGetComponent(out hand))
                {
                    hand = root.gameObject.AddComponent<GripwrightHand>();
                    hand.side = match.Data.side == "left" ? Side.Left : Side.Right;
                    hand.source = HandSource.Animated;
                }
                if (!hand.IsBound) hand.Bind(match);
                hand.Interactors.Add(interactor);
            }
            return Best(interactor, side);
        }

        static GripwrightHand Best(Transform interactor, Side? side) => Playback.Current.Hands
            .Where(hand => !hand.IsRemote && (side == null || side == hand.side))
            .Where(hand => hand.pack == null ? hand.Interactors.Contains(interactor) : side != null || Distance(hand, interactor) < Reach * interactor.WorldFromNode().Scale)
            .OrderByDescending(hand => SharedAncestors(hand.transform, interactor))
            .ThenBy(hand => Distance(hand, interactor))
            .FirstOrDefault();

        static double Distance(GripwrightHand hand, Transform interactor) => hand.Position.Distance(interactor.position.ToVec());

        static int SharedAncestors(Transform a, Transform b) =>
            a == null ? 0 : b.IsChildOf(a) ? a.Depth() + 1 : SharedAncestors(a.parent, b);
    }
}
