using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Gripwright
{
    /// <summary>
    /// Where a prop's file lies in its imported model. It is found in the editor and saved, since a
    /// running game cannot read the vertices of a mesh that is not Read/Write.
    /// </summary>
    [Serializable]
    sealed class PropBinding
    {
        [SerializeField] Transform node;
        [SerializeField] double[] nodeFromFile = new double[0];
        /// <summary>Changes when the exported shape or the imported meshes do.</summary>
        [SerializeField] double stamp;

        public bool IsBound => node != null && nodeFromFile.Length == 12;
        public Affine WorldFromFile => node.WorldFromNode() * Affine.From(nodeFromFile);

        public Affine AncestorFromFile(Transform ancestor) => ancestor.FromDescendant(node) * Affine.From(nodeFromFile);

        /// <summary>A mesh and the node that moves it.</summary>
        sealed class Part
        {
            public Transform Owner, Mover;
            public Affine MoverFromMesh;
            public Mesh Mesh;
            Surface surface;

            public Surface Surface => surface ?? (surface = new Surface
            {
                Vertices = Mesh.vertices.Select(vertex => vertex.ToVec()).ToArray(),
                U = Mesh.uv.Select(uv => (double)uv.x).ToArray(),
                Triangles = Mesh.triangles,
            });
        }

        /// <summary>Meshes that may be the prop or a part of it, in a space that one node moves.</summary>
        sealed class Group
        {
            public Transform Node;
            public Affine NodeFromCloud;
            public Cloud Cloud;
        }

        /// <summary>With no mesh to go by, as while Unity is still importing the model, a binding stands.</summary>
        public bool IsCurrent(PropData prop, Transform root)
        {
            var parts = Parts(root);
            return IsBound && (parts.Count == 0 || stamp == Stamp(prop, parts));
        }

        /// <summary>Returns false, and is then unbound, if no readable mesh under the root is the prop.</summary>
        public bool Bind(PropData prop, Transform root)
        {
            var parts = Parts(root);
            node = null;
            stamp = Stamp(prop, parts);
            var groups = Groups(root, parts.Where(part => part.Mesh.isReadable || !Application.isPlaying).ToList()).ToList();
            foreach (var shape in prop.shapes)
            {
                var best = groups.Select(group => (group: group, match: ShapeMatch.Find(shape, group.Cloud)))
                    .Where(found => found.match != null).OrderBy(found => found.match.Faults).FirstOrDefault();
                if (best.match == null) continue;
                node = best.group.Node;
                nodeFromFile = (best.group.NodeFromCloud * best.match.CloudFromShape * Affine.From(shape.fileFromShape).Inverse).ToColumns();
                return true;
            }
            return false;
        }

        static double Stamp(PropData prop, List<Part> parts) =>
            prop.shapes.Sum(shape => shape.radius + shape.landmarks.Sum() + shape.fileFromShape.Sum())
            + parts.Sum(part => part.Mesh.vertexCount + (part.Mesh.bounds.max.ToVec() + part.Mesh.bounds.center.ToVec()).Dot(new Vec(2, 3, 5)));

        static List<Part> Parts(Transform root)
        {
            var rigid = root.GetComponentsInChildren<MeshFilter>(true).Select(filter => RigidPart(filter.transform, filter.sharedMesh));
            var skinned = root.GetComponentsInChildren<SkinnedMeshRenderer>(true).Select(SkinnedPart);
            return rigid.Concat(skinned).Where(part => part.Mesh != null).ToList();
        }

        static Part RigidPart(Transform owner, Mesh mesh) =>
            new Part { Owner = owner, Mover = owner, MoverFromMesh = Affine.Identity, Mesh = mesh };

        /// <summary>A skinned mesh counts as rigid, on its topmost bone.</summary>
        static Part SkinnedPart(SkinnedMeshRenderer renderer)
        {
            var part = RigidPart(renderer.transform, renderer.sharedMesh);
            if (part.Mesh == null) return part;
            var top = renderer.bones.Zip(part.Mesh.bindposes, (bone, bindpose) => (bone: bone, bindpose: bindpose))
                .Where(pair => pair.bone != null).OrderBy(pair => pair.bone.Depth()).FirstOrDefault();
            if (top.bone == null) return part;
            part.Mover = top.bone;
            part.MoverFromMesh = top.bindpose.ToAffine();
            return part;
        }

        /// <summary>Each mesh alone, and then the meshes under each node together, children first.</summary>
        static IEnumerable<Group> Groups(Transform root, List<Part> parts)
        {
            foreach (var part in parts)
                yield return new Group { Node = part.Mover, NodeFromCloud = part.MoverFromMesh, Cloud = new Cloud(new List<Surface> { part.Surface }) };
            foreach (var top in root.GetComponentsInChildren<Transform>(true).Reverse())
            {
                var below = parts.Where(part => part.Owner.IsChildOf(top) && part.Mover.IsChildOf(top)).ToList();
                if (below.All(part => part.Mover == top) && below.Count < 2) continue;
                var surfaces = below.Select(part => part.Surface.Moved(top.FromDescendant(part.Mover) * part.MoverFromMesh));
                yield return new Group { Node = top, NodeFromCloud = Affine.Identity, Cloud = new Cloud(surfaces.ToList()) };
            }
        }
    }
}
