using System.Collections.Generic;
using System.Linq;

namespace Gripwright
{
    /// <summary>A node of the running scene.</summary>
    abstract class Bone
    {
        public readonly string Name;
        public readonly Bone Parent;
        public readonly int Depth;

        protected Bone(string name, Bone parent)
        {
            Name = name;
            Parent = parent;
            Depth = parent == null ? 0 : parent.Depth + 1;
        }

        public abstract Trs Local { get; }
        public abstract Affine WorldFromBone { get; }

        /// <summary>Where it would be if its model stood in the bind pose.</summary>
        public Affine WorldFromBind { get; private set; }
        public bool IsSkinned { get; private set; }

        /// <summary>The depth of the nearest node that both are under, or -1.</summary>
        public int SharedDepth(Bone other) =>
            other == this ? Depth : other.Depth > Depth ? SharedDepth(other.Parent) : Parent?.SharedDepth(other) ?? -1;

        /// <summary>
        /// Works out each bone's bind pose, whatever is animating it. A skin maps its bones to their
        /// inverse bind matrices, and hangs from its topmost bone. Every parent must be listed.
        /// </summary>
        public static void FindBindPose(IEnumerable<Bone> bones, IEnumerable<Dictionary<Bone, Affine>> skins)
        {
            // A skin without bind matrices has every bone at one place, which is no pose.
            var usable = skins.Where(skin => skin.Values.Distinct().Skip(1).Any()).OrderByDescending(skin => skin.Count).ToList();
            var worldFromMesh = new Affine?[usable.Count];
            foreach (var bone in bones.OrderBy(each => each.Depth))
            {
                var own = Enumerable.Range(0, usable.Count).Where(skin => usable[skin].ContainsKey(bone)).ToList();
                var placed = own.FindIndex(skin => worldFromMesh[skin].HasValue);
                bone.IsSkinned = own.Count > 0;
                bone.WorldFromBind = placed >= 0 ? worldFromMesh[own[placed]].Value * usable[own[placed]][bone].Inverse
                    : bone.Parent != null ? bone.Parent.WorldFromBind * bone.Local.Matrix
                    : bone.WorldFromBone;
                foreach (var skin in own)
                    worldFromMesh[skin] = worldFromMesh[skin] ?? bone.WorldFromBind * usable[skin][bone];
            }
        }
    }
}
