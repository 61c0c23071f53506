using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Gripwright
{
    /// <summary>A hand's transforms, as the runtime's nodes.</summary>
    sealed class HandRig
    {
        public readonly Transform[] Nodes;
        /// <summary>What all the fingers hang from.</summary>
        public readonly Transform Carrier;
        public readonly Affine CarrierFromGrip;
        readonly int carrier;
        readonly BonePose[] bones;
        /// <summary>For each node, what the game last set on it and what replaced that.</summary>
        readonly Trs[] theirs, ours;
        readonly bool[] isWritten;

        /// <summary>A match gives the bones their exported names, and stands in for those that the import lacks.</summary>
        public HandRig(World world, int number, Transform root, HandMatch match)
        {
            Nodes = root.GetComponentsInChildren<Transform>(true);
            var top = root.WorldFromNode();
            var names = Nodes.Select(node => node.name).ToList();
            var matrices = Nodes.Select(node => node == root ? new Affine(top.X, top.Y, top.Z, Vec.Zero) : node.Local().Matrix).ToList();
            var parents = Nodes.Select(node => Array.IndexOf(Nodes, node.parent)).ToList();
            if (match != null) RestoreExported(match, names, parents, matrices);
            var skins = root.root.GetComponentsInChildren<SkinnedMeshRenderer>(true).Where(skin => skin.sharedMesh != null).Select(Skin);
            world.BindHand(number, names.ToArray(), parents.ToArray(), matrices.Select(matrix => matrix.ToUnity()).ToArray(), skins.Where(skin => skin.Count > 0));
            var state = world.Hand(number);
            carrier = Math.Max(state.Carrier, 0);
            Carrier = Nodes[carrier];
            CarrierFromGrip = state.GripFromCarrier.ToAffine().Inverse;
            bones = new BonePose[state.BoneCount];
            theirs = new Trs[Nodes.Length];
            ours = new Trs[Nodes.Length];
            isWritten = new bool[Nodes.Length];
        }

        /// <summary>
        /// A tip that moves no skin may have been stripped. Beside its finger, it may have been moved by an Animator,
        /// and has no bind matrix to say from where. Either way the runtime gets a further node, which no transform follows.
        /// </summary>
        void RestoreExported(HandMatch match, List<string> names, List<int> parents, List<Affine> matrices)
        {
            var exported = match.Data.bones;
            // The bind pose of a flat rig hangs from its wrist, which no finger's animation has moved.
            var wrist = match.Data.hasWrist ? match.Bones[0] : null;
            Affine ParentFromBind(Bone parent) => parent == wrist?.Parent ? wrist.Local.Matrix * wrist.WorldFromBind.Inverse : parent.WorldFromBind.Inverse;
            for (var node = 0; node < names.Count; node++)
                if (exported.Any(each => HandMatch.Likeness(each.name, names[node]) > 0)) names[node] = "";
            for (var index = 0; index < exported.Length; index++)
            {
                var bone = match.Bones[index];
                if (bone != null)
                {
                    names[IndexOf(bone)] = exported[index].name;
                    if (IndexOf(bone) > 0 && bone.Parent == wrist?.Parent) matrices[IndexOf(bone)] = ParentFromBind(bone.Parent) * bone.WorldFromBind;
                    continue;
                }
                var before = Math.Max(exported[index].parent, 0);
                var parent = match.Bones[before];
                for (var depth = exported[before].depth; depth >= exported[index].depth; depth--) parent = parent?.Parent;
                if (IndexOf(parent) < 0) continue;
                var axes = match.Bones[before].WorldFromBind;
                names.Add(exported[index].name);
                parents.Add(IndexOf(parent));
                matrices.Add(ParentFromBind(parent) * new Affine(axes.X, axes.Y, axes.Z, match.BindFromHand * Vec.At(exported[index].position, 0)));
            }
        }

        int IndexOf(Bone bone) => bone == null ? -1 : Array.IndexOf(Nodes, ((SceneBone)bone).Node);

        Dictionary<int, Matrix4x4> Skin(SkinnedMeshRenderer renderer)
        {
            var skin = new Dictionary<int, Matrix4x4>();
            var joints = renderer.bones;
            var bindposes = renderer.sharedMesh.bindposes;
            for (var index = 0; index < joints.Length && index < bindposes.Length; index++)
                if (Array.IndexOf(Nodes, joints[index]) >= 0) skin[Array.IndexOf(Nodes, joints[index])] = bindposes[index];
            return skin;
        }

        /// <summary>Sets the fingers of these nodes, which are this rig's or a copy's. Says whether there is such a pose.</summary>
        public bool Pose(World world, int number, bool ofGhost, Transform[] nodes, out Affine worldFromCarrier)
        {
            Matrix4x4 place;
            var count = world.HandPose(number, ofGhost, bones, out place);
            worldFromCarrier = place.ToAffine();
            for (var index = 0; index < count; index++)
            {
                var node = bones[index].Node < nodes.Length ? nodes[bones[index].Node] : null;
                if (node == null) continue;
                node.localPosition = bones[index].Pose.position;
                node.localRotation = bones[index].Pose.rotation;
                node.localScale = bones[index].Scale;
            }
            return count > 0;
        }

        /// <summary>Moves the first of the nodes until their carrier is in place.</summary>
        public void Place(Transform[] nodes, Affine worldFromCarrier) =>
            nodes[0].SetWorld(worldFromCarrier * nodes[0].FromDescendant(nodes[carrier]).Inverse);

        /// <summary>Mixes the runtime's fingers and carrier into what the game has set.</summary>
        public void Blend(World world, int number, double weight, bool movesCarrier)
        {
            Matrix4x4 place;
            var count = world.HandPose(number, false, bones, out place);
            if (movesCarrier) Mix(carrier, Carrier.LocalFor(place.ToAffine()), weight);
            for (var index = 0; index < count; index++)
            {
                var bone = bones[index];
                Mix(bone.Node, new Trs(bone.Pose.position.ToVec(), bone.Pose.rotation.ToQuat(), bone.Scale.ToVec()), weight);
            }
        }

        void Mix(int index, Trs wanted, double weight)
        {
            var node = index < Nodes.Length ? Nodes[index] : null;
            if (node == null) return;
            var before = theirs[index] = node.Local();
            // Where the signs of the scales differ, the two rotations cannot be compared.
            var alike = Trs.From(wanted.Matrix, before.Scale);
            node.SetLocal(new Trs(before.Position.Lerp(alike.Position, weight), before.Rotation.Nlerp(alike.Rotation, weight), before.Scale.Lerp(alike.Scale, weight)));
            // Read back, since the scene rounds it.
            ours[index] = node.Local();
            isWritten[index] = true;
        }

        /// <summary>Takes back what <see cref="Blend"/> wrote. What the game has set since stays.</summary>
        public void Restore()
        {
            for (var index = 0; index < Nodes.Length; index++)
            {
                if (isWritten[index] && Nodes[index] != null) Nodes[index].SetLocal(Nodes[index].Local().Without(ours[index], theirs[index]));
                isWritten[index] = false;
            }
        }
    }
}
