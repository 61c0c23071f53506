// Stand-ins for as much of Unity as the package uses, with the signatures of its public API.
// They share no maths with the package, and are in single precision as Unity is.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    public struct Vector2 { public float x, y; }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }

        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
    }

    public struct Pose
    {
        public Vector3 position;
        public Quaternion rotation;
        public Pose(Vector3 position, Quaternion rotation) { this.position = position; this.rotation = rotation; }
    }

    public struct Bounds
    {
        public Vector3 center { get; set; }
        public Vector3 max { get; set; }
    }

    public struct Matrix4x4
    {
        public float m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23;

        /// <summary>From the four columns without their last row.</summary>
        internal static Matrix4x4 Of(params float[] n) => new Matrix4x4
        {
            m00 = n[0], m10 = n[1], m20 = n[2], m01 = n[3], m11 = n[4], m21 = n[5],
            m02 = n[6], m12 = n[7], m22 = n[8], m03 = n[9], m13 = n[10], m23 = n[11],
        };

        internal float[] Numbers => new[] { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 };

        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => Of(
            s.x * (1 - 2 * (q.y * q.y + q.z * q.z)), s.x * 2 * (q.x * q.y + q.z * q.w), s.x * 2 * (q.x * q.z - q.y * q.w),
            s.y * 2 * (q.x * q.y - q.z * q.w), s.y * (1 - 2 * (q.x * q.x + q.z * q.z)), s.y * 2 * (q.y * q.z + q.x * q.w),
            s.z * 2 * (q.x * q.z + q.y * q.w), s.z * 2 * (q.y * q.z - q.x * q.w), s.z * (1 - 2 * (q.x * q.x + q.y * q.y)),
            pos.x, pos.y, pos.z);

        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs)
        {
            float[] a = lhs.Numbers, b = rhs.Numbers, product = new float[12];
            for (var at = 0; at < 12; at++)
            {
                int row = at % 3, column = at - row;
                product[at] = a[row] * b[column] + a[3 + row] * b[column + 1] + a[6 + row] * b[column + 2] + (at >= 9 ? a[at] : 0);
            }
            return Of(product);
        }
    }

    public class Object
    {
        internal bool IsDestroyed;
        public virtual string name { get; set; }

        /// <summary>A destroyed object equals null.</summary>
        public static bool operator ==(Object x, Object y) => ReferenceEquals(Alive(x), Alive(y));
        public static bool operator !=(Object x, Object y) => !(x == y);
        static object Alive(Object o) => ReferenceEquals(o, null) || o.IsDestroyed ? null : o;
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public sealed class TextAsset : Object
    {
        public TextAsset(string text) { this.text = text; }
        public string text { get; }
    }

    public sealed class Mesh : Object
    {
        Vector3[] points;

        public bool isReadable { get; internal set; }
        public int vertexCount => points.Length;
        public Bounds bounds { get; set; }
        public Vector2[] uv { get; set; }
        public int[] triangles { get; set; }
        public Matrix4x4[] bindposes { get; set; }

        public Vector3[] vertices
        {
            get
            {
                if (Application.isPlaying && !isReadable) throw new InvalidOperationException("the mesh is not Read/Write");
                return points;
            }
            set { points = value; }
        }
    }

    public sealed class GameObject : Object
    {
        internal static readonly List<GameObject> All = new List<GameObject>();
        internal readonly List<Component> Components = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            All.Add(this);
            transform = AddComponent<Transform>();
        }

        public Transform transform { get; }
        public bool activeInHierarchy => true;
        public SceneManagement.Scene scene => new SceneManagement.Scene();

        public T AddComponent<T>() where T : Component
        {
            var component = (T)Activator.CreateInstance(typeof(T), true);
            component.gameObject = this;
            Components.Add(component);
            if (Application.isPlaying) component.Send("OnEnable");
            return component;
        }

        public bool TryGetComponent<T>(out T component)
        {
            component = Components.OfType<T>().FirstOrDefault();
            return component != null;
        }

        public T GetComponentInChildren<T>() => GetComponentsInChildren<T>(false).FirstOrDefault();
        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            All.Where(each => each.transform.IsChildOf(transform)).SelectMany(each => each.Components.OfType<T>()).ToArray();
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;

        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
        public T[] GetComponentsInChildren<T>(bool includeInactive) => gameObject.GetComponentsInChildren<T>(includeInactive);

        internal void Send(string message) =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
    }

    public class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; }
        public Vector3 localScale { get; set; }

        public Transform root => parent == null ? this : parent.root;
        public bool IsChildOf(Transform parent) => parent == this || (this.parent != null && this.parent.IsChildOf(parent));

        public Matrix4x4 localToWorldMatrix
        {
            get
            {
                if (IsDestroyed) throw new InvalidOperationException("the transform was destroyed");
                var local = Matrix4x4.TRS(localPosition, localRotation, localScale);
                return parent == null ? local : parent.localToWorldMatrix * local;
            }
        }

        public Vector3 position => new Vector3(localToWorldMatrix.m03, localToWorldMatrix.m13, localToWorldMatrix.m23);

        /// <summary>As Unity has it where no scale above is negative.</summary>
        public Quaternion rotation => parent == null ? localRotation : parent.rotation * localRotation;
    }

    public class MonoBehaviour : Component { }

    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }

    public class SkinnedMeshRenderer : Component
    {
        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; }
    }

    public sealed class Resources
    {
        public static T[] FindObjectsOfTypeAll<T>() where T : Object => GameObject.All.SelectMany(each => each.Components).OfType<T>().ToArray();
    }

    public static class Application { public static bool isPlaying { get; internal set; } }
    public static class Time { public static double unscaledTimeAsDouble { get; internal set; } }

    public static class Debug
    {
        internal static readonly List<string> Warnings = new List<string>();
        public static void LogWarning(object message, Object context) => Warnings.Add(message.ToString());
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public bool IsValid() => true;
        public GameObject[] GetRootGameObjects() => GameObject.All.Where(each => each.transform.parent == null).ToArray();
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0>(T0 arg0);

    public class UnityEvent<T0>
    {
        UnityAction<T0> listeners;
        public void AddListener(UnityAction<T0> call) => listeners += call;
        public void RemoveListener(UnityAction<T0> call) => listeners -= call;
        public void Invoke(T0 arg0) => listeners?.Invoke(arg0);
    }
}

namespace UnityEditor
{
    public static class EditorUtility
    {
        internal static readonly HashSet<UnityEngine.Object> Dirty = new HashSet<UnityEngine.Object>();
        public static void SetDirty(UnityEngine.Object target) => Dirty.Add(target);
    }
}
