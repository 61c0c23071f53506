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

        public static Trs Local(this Transform node) =>
            new Trs(node.localPosition.ToVec(), node.localRotation.ToQuat(), node.localScale.ToVec());

        public static Affine WorldFromNode(this Transform node) => node.localToWorldMatrix.ToAffine();

        /// <summary>The part of its place that the toolkit moves.</summary>
        public static Rigid WorldFromBody(this Transform node) => new Rigid(node.position.ToVec(), node.rotation.ToQuat());

        public static int Depth(this Transform node) => node.parent == null ? 0 : node.parent.Depth() + 1;
    }
}
