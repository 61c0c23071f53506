using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Gripwright
{
    sealed class SceneBone : Bone
    {
        public readonly Transform Node;

        public SceneBone(Transform node, Bone parent) : base(node.name, parent) { Node = node; }

        public override Trs Local => Node.Local();
        public override Affine WorldFromBone => Node.WorldFromNode();
    }

    /// <summary>Looks for the exported hands near an interactor.</summary>
    static class HandSearch
    {
        /// <summary>Looks in the interactor's own rig, and then at the scene's other skinned models.</summary>
        public static List<HandMatch> Near(Transform interactor, HandData[] hands)
        {
            var found = Under(new[] { interactor.root.gameObject }, interactor, hands);
            if (found.Count > 0) return found;
            var others = interactor.gameObject.scene.GetRootGameObjects()
                .Where(root => root.GetComponentInChildren<SkinnedMeshRenderer>() != null);
            return Under(others.ToArray(), interactor, hands);
        }

        /// <summary>How far from its interactor a hand's bones may be: half a metre, or more for a giant.</summary>
        static double Reach(Transform interactor, HandData[] hands)
        {
            var sizes = hands.SelectMany(hand => hand.bones.Select(bone => Vec.At(bone.position, 0).Distance(Vec.At(hand.bones[0].position, 0))));
            return sizes.Select(size => 3 * size).Append(0.5).Max() * System.Math.Max(1, interactor.WorldFromNode().Scale);
        }

        static List<HandMatch> Under(GameObject[] roots, Transform interactor, HandData[] hands)
        {
            var bones = new Dictionary<Transform, Bone>();
            var reach = Reach(interactor, hands);
            var centre = interactor.position.ToVec();
            var near = new HashSet<Transform>(roots.SelectMany(root => root.GetComponentsInChildren<Transform>(!interactor.gameObject.activeInHierarchy))
                .Where(node => node.position.ToVec().Distance(centre) < reach));
            var skins = roots.SelectMany(root => root.GetComponentsInChildren<SkinnedMeshRenderer>(true))
                .Where(renderer => renderer.sharedMesh != null && renderer.bones.Any(near.Contains))
                .Select(renderer => Skin(renderer, bones)).ToList();
            var candidates = near.Select(node => BoneOf(node, bones)).ToList();
            Bone.FindBindPose(bones.Values, skins);
            return HandMatch.FindAll(hands, candidates);
        }

        /// <summary>Unlike vertices, bind poses can be read from a mesh that is not Read/Write.</summary>
        static Dictionary<Bone, Affine> Skin(SkinnedMeshRenderer renderer, Dictionary<Transform, Bone> bones)
        {
            var skin = new Dictionary<Bone, Affine>();
            var nodes = renderer.bones;
            var bindposes = renderer.sharedMesh.bindposes;
            for (var index = 0; index < nodes.Length && index < bindposes.Length; index++)
                if (nodes[index] != null && bindposes[index].ToAffine().IsInvertible)
                    skin[BoneOf(nodes[index], bones)] = bindposes[index].ToAffine();
            return skin;
        }

        static Bone BoneOf(Transform node, Dictionary<Transform, Bone> bones)
        {
            if (node == null) return null;
            if (!bones.TryGetValue(node, out var bone)) bones[node] = bone = new SceneBone(node, BoneOf(node.parent, bones));
            return bone;
        }
    }
}
