using UnityEngine;

namespace Gripwright
{
    /// <summary>Unity's numbers as they are. No axis is flipped here: binding finds what the import did.</summary>
    static class Conversions
    {
        public static Vec ToVec(this Vector3 v) => new Vec(v.x, v.y, v.z);
        public static Quat ToQuat(this Quaternion q) => new Quat(new Vec(q.x, q.y, q.z), q.w);
        public static Vector3 ToUnity(this Vec v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
        public static Quaternion ToUnity(this Quat q) => new Quaternion((float)q.V.X, (float)q.V.Y, (float)q.V.Z, (float)q.W);

        public static Affine ToAffine(this Matrix4x4 m) => new Affine(
            new Vec(m.m00, m.m10, m.m20), new Vec(m.m01, m.m11, m.m21), new Vec(m.m02, m.m12, m.m22), new Vec(m.m03, m.m13, m.m23));

        public static Matrix4x4 ToUnity(this Affine a) => new Matrix4x4
        {
            m00 = (float)a.X.X, m10 = (float)a.X.Y, m20 = (float)a.X.Z, m01 = (float)a.Y.X, m11 = (float)a.Y.Y, m21 = (float)a.Y.Z,
            m02 = (float)a.Z.X, m12 = (float)a.Z.Y, m22 = (float)a.Z.Z, m03 = (float)a.Origin.X, m13 = (float)a.Origin.Y, m23 = (float)a.Origin.Z, m33 = 1,
        };

        public static Pose ToPose(this Affine a) => new Pose(a.Origin.ToUnity(), Quat.FromAxes(a.X, a.Y).ToUnity());

        public static void SetLocal(this Transform node, Trs local)
        {
            node.localPosition = local.Position.ToUnity();
            node.localRotation = local.Rotation.ToUnity();
            node.localScale = local.Scale.ToUnity();
        }

        /// <summary>What would put it there. Under a parent that has no size it stays as it is.</summary>
        public static Trs LocalFor(this Transform node, Affine worldFromNode)
        {
            var local = node.parent == null ? worldFromNode : node.parent.WorldFromNode().Inverse * worldFromNode;
            return local.IsInvertible ? Trs.From(local, node.localScale.ToVec()) : node.Local();
        }

        public static void SetWorld(this Transform node, Affine worldFromNode) => node.SetLocal(node.LocalFor(worldFromNode));

        public static Affine FromDescendant(this Transform ancestor, Transform below) =>
            below == ancestor ? Affine.Identity : ancestor.FromDescendant(below.parent) * below.Local().Matrix;

        public static Trs Local(this Transform node) =>
            new Trs(node.localPosition.ToVec(), node.localRotation.ToQuat(), node.localScale.ToVec());

        public static Affine WorldFromNode(this Transform node) => node.localToWorldMatrix.ToAffine();

        public static int Depth(this Transform node) => node.parent == null ? 0 : node.parent.Depth() + 1;
    }
}
