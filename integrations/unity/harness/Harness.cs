// Builds a scene from a JSON file, plays its steps, and prints one line of JSON for each frame.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Gripwright;
using UnityEngine;
using UnityEngine.XR.Interaction.Toolkit;
#if GRIPWRIGHT_XRI_3
using UnityEngine.XR.Interaction.Toolkit.Interactables;
using UnityEngine.XR.Interaction.Toolkit.Interactors;
#endif

[Serializable]
public sealed class Script
{
    public Node[] nodes;
    public Step[] steps;
}

[Serializable]
public sealed class Node
{
    public string name;
    public int parent;
    public float[] local, vertices, u, bindposes;
    public int[] triangles, bones;
}

[Serializable]
public sealed class Step
{
    public string act, text;
    public int node, other;
    public float[] numbers;
}

public static partial class Harness
{
    static Transform[] nodes;

    public static void Main(string[] arguments)
    {
        var script = JsonUtility.FromJson<Script>(File.ReadAllText(arguments[0]));
        nodes = script.nodes.Select(node => new GameObject(node.name).transform).ToArray();
        for (var index = 0; index < nodes.Length; index++) Build(nodes[index], script.nodes[index]);
        foreach (var step in script.steps) Act(step, nodes[step.node]);
    }

    static void Build(Transform node, Node from)
    {
        node.parent = from.parent < 0 ? null : nodes[from.parent];
        Place(node, from.local);
        if (from.vertices.Length + from.bones.Length == 0) return;
        var mesh = new Mesh
        {
            vertices = Chunks(from.vertices, 3).Select(n => new Vector3(n[0], n[1], n[2])).ToArray(),
            uv = from.u.Select(u => new Vector2 { x = u }).ToArray(),
            triangles = from.triangles,
            bindposes = Chunks(from.bindposes, 12).Select(Matrix4x4.Of).ToArray(),
        };
        if (from.bones.Length == 0)
        {
            node.gameObject.AddComponent<MeshFilter>().sharedMesh = mesh;
            return;
        }
        var renderer = node.gameObject.AddComponent<SkinnedMeshRenderer>();
        renderer.sharedMesh = mesh;
        renderer.bones = from.bones.Select(bone => nodes[bone]).ToArray();
    }

    static IEnumerable<float[]> Chunks(float[] numbers, int size) =>
        Enumerable.Range(0, numbers.Length / size).Select(index => new ArraySegment<float>(numbers, index * size, size).ToArray());

    static void Place(Transform node, float[] n)
    {
        node.localPosition = new Vector3(n[0], n[1], n[2]);
        node.localRotation = new Quaternion(n[3], n[4], n[5], n[6]);
        node.localScale = new Vector3(n[7], n[8], n[9]);
    }

    static void Act(Step step, Transform node)
    {
        switch (step.act)
        {
            case "prop": AddGrab(node, step.text); break;
            case "fingers only": Get<GripwrightGrab>(node).movesProp = false; break;
            case "aim": Get<GripwrightGrab>(node).followsAim = true; break;
            case "read/write": foreach (var filter in node.GetComponentsInChildren<MeshFilter>(true)) filter.sharedMesh.isReadable = true; break;
            case "socket": node.gameObject.AddComponent<XRSocketInteractor>(); break;
            case "interactor": AddInteractor(node, step.text); break;
            case "play": Play(); break;
            case "place": Place(node, step.numbers); break;
            case "select": Select(Get<XRGrabInteractable>(node), Get<XRBaseInteractor>(nodes[step.other])); break;
            case "release": Release(Get<XRGrabInteractable>(node), Get<XRBaseInteractor>(nodes[step.other])); break;
            case "put in hand": Every<GripwrightHand>().Last().Grab(Get<GripwrightGrab>(node), "main"); break;
            case "simulated hand": AddSimulatedHand(node, step.text); break;
            case "velocity tracking": Get<XRGrabInteractable>(node).movementType = XRBaseInteractable.MovementType.VelocityTracking; break;
            case "destroy": Destroy(node); break;
            case "settle": Update(0); Update(3); break;
            case "frame": Update(0); Update(step.numbers[0]); Report(); break;
            default: Conform(step, node); break;
        }
    }

    static T Get<T>(Transform node) => node.gameObject.Components.OfType<T>().Single();
    static List<T> Every<T>() => GameObject.All.SelectMany(each => each.Components).OfType<T>().ToList();

    static void AddGrab(Transform node, string path)
    {
        node.gameObject.AddComponent<XRGrabInteractable>();
        node.gameObject.AddComponent<Rigidbody>();
        var grab = node.gameObject.AddComponent<GripwrightGrab>();
        grab.usesColliders = path == "";
        if (path != "") grab.grips = new TextAsset(File.ReadAllText(path)) { name = Path.GetFileNameWithoutExtension(path) };
        // Most scripts compare with a hand that is not turned.
        grab.followsAim = false;
        grab.Message("OnValidate");
    }

    /// <summary>One that looks for a device where there is none. The scene's root is its tracking space.</summary>
    static void AddSimulatedHand(Transform node, string path)
    {
        var hand = node.gameObject.AddComponent<GripwrightHand>();
        hand.pack = new TextAsset("") { bytes = File.ReadAllBytes(path) };
        hand.trackingSpace = node.root;
    }

    static void AddInteractor(Transform node, string side)
    {
        node.gameObject.AddComponent<XRBaseInteractor>();
#if GRIPWRIGHT_XRI_3
        if (side != "") Get<XRBaseInteractor>(node).handedness = (InteractorHandedness)Enum.Parse(typeof(InteractorHandedness), side, true);
#endif
    }

    /// <summary>As in a build, a component starts with only what was saved of it.</summary>
    static void Play()
    {
        foreach (var grab in Every<GripwrightGrab>())
        {
            var saved = UnityEditor.EditorUtility.Dirty.Contains(grab) ? (GripwrightGrab)Saved(grab) : new GripwrightGrab { grips = grab.grips, followsAim = grab.followsAim, usesColliders = grab.usesColliders, networkKey = grab.networkKey };
            saved.gameObject = grab.gameObject;
            grab.gameObject.Components[grab.gameObject.Components.IndexOf(grab)] = saved;
        }
        Application.isPlaying = true;
        var behaviours = Every<MonoBehaviour>();
        // Unity promises no order, and props that come before the hands have the least to go on.
        behaviours.Reverse();
        foreach (var message in new[] { "OnEnable", "Start" }) behaviours.ForEach(behaviour => behaviour.Message(message));
    }

    static object Saved(object live)
    {
        var saved = Activator.CreateInstance(live.GetType(), true);
        foreach (var field in live.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
        {
            if (!field.IsPublic && !field.IsDefined(typeof(SerializeField))) continue;
            var type = field.FieldType.GetElementType() ?? field.FieldType;
            var isPlain = type.IsPrimitive || type.IsSubclassOf(typeof(UnityEngine.Object));
            if (!isPlain && !type.IsSerializable) throw new NotSupportedException($"Unity cannot save {field}");
            field.SetValue(saved, isPlain ? field.GetValue(live) : Saved(field.GetValue(live)));
        }
        return saved;
    }

    static void Select(XRGrabInteractable prop, XRBaseInteractor interactor)
    {
        if (!prop.isSelected) prop.Grab();
        prop.interactorsSelecting.Add(interactor);
        prop.selectEntered.Invoke(new SelectEnterEventArgs { interactorObject = interactor });
    }

    static void Release(XRGrabInteractable prop, XRBaseInteractor interactor) => prop.interactionManager.SelectExit(interactor, prop);

    static void Destroy(Transform node)
    {
        var doomed = node.GetComponentsInChildren<Component>(true);
        foreach (var component in doomed) component.Message("OnDisable");
        foreach (var component in doomed)
        {
            component.IsDestroyed = component.gameObject.IsDestroyed = true;
            GameObject.All.Remove(component.gameObject);
        }
    }

    static void Update(float seconds)
    {
        Time.unscaledDeltaTime = seconds;
        foreach (var behaviour in Every<MonoBehaviour>()) behaviour.Message("LateUpdate");
        Application.Render();
    }

    static void Report()
    {
        var props = Every<XRGrabInteractable>();
        var matrices = nodes.Select(node => node == null ? new float[12] : node.localToWorldMatrix.Numbers);
        var world = matrices.Select(numbers => List(numbers.Select(number => number.ToString("G9", CultureInfo.InvariantCulture))));
        var warnings = Debug.Warnings.Select(text => "\"" + string.Concat(text.Select(letter => $"\\u{(int)letter:x4}")) + "\"");
        var said = List(Said.Select(line => "\"" + line + "\""));
        var isUntouched = props.All(prop => prop.trackPosition && prop.trackRotation && (prop.isSelected || Get<Rigidbody>(prop.transform).useGravity));
        Console.WriteLine($"[{List(world)}, {List(warnings)}, {(isUntouched ? "true" : "false")}, {said}]");
        Debug.Warnings.Clear();
        Said.Clear();
    }

    static string List(IEnumerable<string> items) => "[" + string.Join(",", items) + "]";
}
