using System;
using System.Collections.Generic;
using System.Linq;

namespace Gripwright
{
    /// <summary>
    /// An exported hand, found among a scene's bones by where its joints are in the bind pose. Names
    /// only settle ties. The scene is left-handed, so the true hand is a reflection of the exported
    /// numbers, and a model that is mirrored in the scene is found as the other side.
    /// </summary>
    sealed class HandMatch
    {
        /// <summary>How far a joint may be from where the export has it, in lengths of the hand: 0.5 mm on a human one.</summary>
        const double Tolerance = 0.003;

        public HandData Data;
        /// <summary>One for each of the data's, or null where one that is not required is missing.</summary>
        public Bone[] Bones;
        /// <summary>From hand space to the bones' bind pose.</summary>
        public Affine BindFromHand;
        int likeness;

        /// <summary>Every hand among the bones, each as the one of <paramref name="hands"/> that suits it best.</summary>
        public static List<HandMatch> FindAll(HandData[] hands, IEnumerable<Bone> bones)
        {
            var byDepth = bones.Where(bone => bone.WorldFromBind.IsInvertible).ToLookup(bone => bone.Depth);
            // A control rig has the same joints, and moves no skin.
            var ranked = hands.SelectMany(hand => BestNamed(Find(hand, byDepth).ToList()))
                .OrderByDescending(match => match.likeness)
                .ThenByDescending(match => match.Bones.Count(bone => bone != null && bone.IsSkinned));
            var found = new List<HandMatch>();
            foreach (var match in ranked)
                if (!found.Any(other => other.Bones.Intersect(match.Bones).Any(bone => bone != null)))
                    found.Add(match);
            return found;
        }

        static IEnumerable<HandMatch> BestNamed(List<HandMatch> matches) =>
            matches.Where(match => matches.All(other => other.likeness <= match.likeness));

        static IEnumerable<HandMatch> Find(HandData hand, ILookup<int, Bone> byDepth)
        {
            var required = hand.bones.Where(bone => bone.required).ToList();
            if (required.Count < 3) yield break;
            var a = required[0];
            var b = required.OrderBy(bone => At(bone).Distance(At(a))).Last();
            var c = required.OrderBy(bone => (At(bone) - At(a)).Cross(At(b) - At(a)).Length).Last();
            var triangleFromHand = Affine.OnTriangle(At(a), At(b), At(c), false).Inverse;
            var size = At(a).Distance(At(b));
            var isFlat = required.All(bone => Math.Abs((triangleFromHand * At(bone)).Z) < Tolerance);

            foreach (var first in byDepth.SelectMany(level => level))
                foreach (var second in byDepth[first.Depth + b.depth - a.depth])
                    foreach (var third in byDepth[first.Depth + c.depth - a.depth])
                    {
                        var scale = At(first).Distance(At(second)) / size;
                        if (!(Math.Abs(At(first).Distance(At(third)) / scale - At(a).Distance(At(c))) < 2 * Tolerance * size)) continue;
                        // A flat hand is its own mirror image. Only its names and its bones' axes tell its palm from its back.
                        if (isFlat && second.WorldFromBind.Reflects != b.reflected) continue;
                        var bindFromHand = Affine.OnTriangle(At(first), At(second), At(third), true) * triangleFromHand;
                        if (!bindFromHand.IsInvertible) continue;
                        var match = Pair(hand, bindFromHand, Tolerance * size * scale, byDepth, second, second.Depth - b.depth);
                        if (match != null) yield return match;
                    }
        }

        /// <summary>
        /// Gives each exported bone the scene's bone at its place, unless a required one is missing.
        /// Where two hands overlap, it keeps to the one that <paramref name="member"/> is in.
        /// </summary>
        static HandMatch Pair(HandData hand, Affine bindFromHand, double reach, ILookup<int, Bone> byDepth, Bone member, int levelsAbove)
        {
            var match = new HandMatch { Data = hand, Bones = new Bone[hand.bones.Length], BindFromHand = bindFromHand };
            // Children first, since they tell apart parents that are in one place.
            for (var index = hand.bones.Length - 1; index >= 0; index--)
            {
                var wanted = hand.bones[index];
                var place = bindFromHand * At(wanted);
                var child = match.Bones.Where((each, at) => each != null && hand.bones[at].parent == index).FirstOrDefault();
                var bone = byDepth[wanted.depth + levelsAbove]
                    .Where(each => At(each).Distance(place) < reach && !match.Bones.Contains(each))
                    .OrderByDescending(each => child != null ? each == child.Parent : !match.Bones.Any(other => other?.Parent == each))
                    .ThenByDescending(each => Likeness(each.Name, wanted.name))
                    .ThenByDescending(each => each.SharedDepth(member))
                    .ThenByDescending(each => each.IsSkinned)
                    .FirstOrDefault();
                if (bone == null && wanted.required) return null;
                match.Bones[index] = bone;
                if (wanted.required) match.likeness += Likeness(bone.Name, wanted.name);
            }
            return hand.hasWrist || match.Bones[0]?.Parent != null ? match : null;
        }

        /// <summary>Importers drop namespaces, replace punctuation and number duplicates.</summary>
        public static int Likeness(string a, string b)
        {
            if (a == b) return 2;
            string first = Letters(a), second = Letters(b);
            return first != "" && second != "" && (first.Contains(second) || second.Contains(first)) ? 1 : 0;
        }

        static string Letters(string name) => new string(name.Where(char.IsLetterOrDigit).ToArray());
        static Vec At(BoneData bone) => Vec.At(bone.position, 0);
        static Vec At(Bone bone) => bone.WorldFromBind.Origin;
    }
}
