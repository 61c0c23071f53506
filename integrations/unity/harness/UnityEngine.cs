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

    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class BeforeRenderOrderAttribute : Attribute { public BeforeRenderOrderAttribute(int order) { } }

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
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

        /// <summary>From the four columns without their last row.</summary>
        internal static Matrix4x4 Of(float[] n) => new Matrix4x4
        {
            m00 = n[0], m10 = n[1], m20 = n[2], m01 = n[3], m11 = n[4], m21 = n[5],
            m02 = n[6], m12 = n[7], m22 = n[8], m03 = n[9], m13 = n[10], m23 = n[11], m33 = 1,
        };

        internal float[] Numbers => new[] { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 };

        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => new Matrix4x4
        {
            m00 = s.x * (1 - 2 * (q.y * q.y + q.z * q.z)), m10 = s.x * 2 * (q.x * q.y + q.z * q.w), m20 = s.x * 2 * (q.x * q.z - q.y * q.w),
            m01 = s.y * 2 * (q.x * q.y - q.z * q.w), m11 = s.y * (1 - 2 * (q.x * q.x + q.z * q.z)), m21 = s.y * 2 * (q.y * q.z + q.x * q.w),
            m02 = s.z * 2 * (q.x * q.z + q.y * q.w), m12 = s.z * 2 * (q.y * q.z - q.x * q.w), m22 = s.z * (1 - 2 * (q.x * q.x + q.y * q.y)),
            m03 = pos.x, m13 = pos.y, m23 = pos.z, m33 = 1,
        };

        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => new Matrix4x4
        {
            m00 = a.m00 * b.m00 + a.m01 * b.m10 + a.m02 * b.m20, m01 = a.m00 * b.m01 + a.m01 * b.m11 + a.m02 * b.m21,
            m02 = a.m00 * b.m02 + a.m01 * b.m12 + a.m02 * b.m22, m03 = a.m00 * b.m03 + a.m01 * b.m13 + a.m02 * b.m23 + a.m03,
            m10 = a.m10 * b.m00 + a.m11 * b.m10 + a.m12 * b.m20, m11 = a.m10 * b.m01 + a.m11 * b.m11 + a.m12 * b.m21,
            m12 = a.m10 * b.m02 + a.m11 * b.m12 + a.m12 * b.m22, m13 = a.m10 * b.m03 + a.m11 * b.m13 + a.m12 * b.m23 + a.m13,
            m20 = a.m20 * b.m00 + a.m21 * b.m10 + a.m22 * b.m20, m21 = a.m20 * b.m01 + a.m21 * b.m11 + a.m22 * b.m21,
            m22 = a.m20 * b.m02 + a.m21 * b.m12 + a.m22 * b.m22, m23 = a.m20 * b.m03 + a.m21 * b.m13 + a.m22 * b.m23 + a.m23, m33 = 1,
        };
    }

    public class Object
    {
        internal bool IsDestroyed;
        public virtual string name { get; set; }
        public static void DontDestroyOnLoad(Object target) { }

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
        public byte[] bytes { get; internal set; }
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
        public void SetActive(bool value) { }
        public SceneManagement.Scene scene => new SceneManagement.Scene();

        public T AddComponent<T>() where T : Component
        {
            var component = (T)Activator.CreateInstance(typeof(T), true);
            component.gameObject = this;
            Components.Add(component);
            if (Application.isPlaying) component.Message("OnEnable");
            return component;
        }

        public bool TryGetComponent<T>(out T component)
        {
            component = Components.OfType<T>().FirstOrDefault();
            return component != null;
        }

        public T GetComponentInChildren<T>() => GetComponentsInChildren<T>(false).FirstOrDefault();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => Descendants(All.ToLookup(each => each.transform.parent)).SelectMany(each => each.Components.OfType<T>()).ToArray();

        /// <summary>Depth first, with itself.</summary>
        IEnumerable<GameObject> Descendants(ILookup<Transform, GameObject> children) => new[] { this }.Concat(children[transform].SelectMany(child => child.Descendants(children)));
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;

        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
        public T[] GetComponentsInChildren<T>(bool includeInactive) => gameObject.GetComponentsInChildren<T>(includeInactive);

        internal void Message(string message) =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
    }

    public class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = new Quaternion(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);

        /// <summary>These two are as Unity has them for a transform with no parent.</summary>
        public Vector3 lossyScale => localScale;
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { localPosition = position; localRotation = rotation; }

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

    public class MonoBehaviour : Component { public bool enabled { get; set; } = true; }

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

    public static class Application
    {
        public static bool isPlaying { get; internal set; }
        public static event Events.UnityAction onBeforeRender;
        internal static void Render() => onBeforeRender?.Invoke();
    }

    public static class Time
    {
        public static float unscaledDeltaTime { get; internal set; }
        public static float fixedDeltaTime { get; set; }
    }

    public static class Debug
    {
        internal static readonly List<string> Warnings = new List<string>();
        public static void Log(object message) { }
        public static void LogException(Exception error, Object context) => Warnings.Add(error.ToString());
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
    public delegate void UnityAction();
    public delegate void UnityAction<T0>(T0 arg0);

    public class UnityEvent<T0>
    {
        UnityAction<T0> listeners;
        public void AddListener(UnityAction<T0> call) => listeners += call;
        public void RemoveListener(UnityAction<T0> call) => listeners -= call;
        public void Invoke(T0 arg0) => listeners?.Invoke(arg0);
    }
}
