// The acts of the conformance scenes, whose numbers are in Unity's axes by now. What they report goes to `Said`.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Gripwright;
using UnityEngine;
using UnityEngine.XR;
using UnityEngine.XR.Hands;
using UnityEngine.XR.Interaction.Toolkit;
#if GRIPWRIGHT_XRI_3
using UnityEngine.XR.Interaction.Toolkit.Interactables;
#endif

public static partial class Harness
{
    static readonly List<string> Said = new List<string>();
    static readonly XRHandSubsystem TrackedHands = new XRHandSubsystem();
    static readonly GripwrightHand[] Hands = new GripwrightHand[2];

    static Pose PoseAt(float[] n, int at) => new Pose(new Vector3(n[at], n[at + 1], n[at + 2]), new Quaternion(n[at + 3], n[at + 4], n[at + 5], n[at + 6]));

    /// <summary>Back in glTF's axes.</summary>
    static string Speeds(Vector3 linear, Vector3 angular) =>
        string.Concat(new[] { linear.x, linear.y, -linear.z, -angular.x, -angular.y, angular.z }.Select(speed => " " + (speed / 100).ToString("G9", CultureInfo.InvariantCulture)));

    static void Conform(Step step, Transform node)
    {
        var n = step.numbers;
        var hand = Hands[step.other % 2];
        switch (step.act)
        {
            case "hand":
                hand = Hands[step.other] = node.gameObject.AddComponent<GripwrightHand>();
                hand.pack = new TextAsset("") { bytes = File.ReadAllBytes(step.text) };
                hand.side = (Side)step.other;
                node.gameObject.AddComponent<GripwrightNetwork>().hand = hand;
                SubsystemManager.Running = TrackedHands;
                break;
            case "remote": hand.source = HandSource.Network; break;
            case "key": Get<GripwrightGrab>(node).networkKey = step.other; Get<GripwrightGrab>(node).followsAim = true; break;
            case "listen": Listen(Get<GripwrightGrab>(node)); break;
            case "box": node.gameObject.AddComponent<BoxCollider>().size = new Vector3(2 * n[0], 2 * n[1], 2 * n[2]); break;
            case "capsule":
                var capsule = node.gameObject.AddComponent<CapsuleCollider>();
                capsule.radius = n[1];
                capsule.height = 2 * (n[0] + n[1]);
                break;
            case "physical": Get<XRGrabInteractable>(node).movementType = XRBaseInteractable.MovementType.VelocityTracking; break;
            case "input":
                Pose grip = PoseAt(n, 0), aim = PoseAt(n, 7);
                var features = InputDevices.Hands[step.other].Features = new Dictionary<string, object>
                {
                    { "IsTracked", true }, { "Grip", n[14] }, { "Trigger", n[15] }, { "DevicePosition", grip.position }, { "DeviceRotation", grip.rotation },
                    { "PointerPosition", aim.position }, { "PointerRotation", aim.rotation },
                };
                var buttons = new[] { "PrimaryTouch", "TriggerTouch", "PrimaryButton", "SecondaryButton" };
                for (var bit = 0; bit < 4; bit++) features[buttons[bit]] = ((int)n[16] >> bit & 1) != 0;
                break;
            case "joints": TrackedHands.Hands[step.other].Joints = Enumerable.Range(0, 26).Select(joint => PoseAt(n, 7 * joint)).ToArray(); break;
            case "packet": Get<GripwrightNetwork>(hand.transform).Receive(new ArraySegment<byte>(n.Select(each => (byte)each).ToArray())); break;
            case "send": Said.Add("packet " + string.Concat(Get<GripwrightNetwork>(hand.transform).Capture().Select(each => each.ToString("x2")))); break;
            case "grab": hand.Grab(Get<GripwrightGrab>(node), step.text); break;
            case "take": Get<GripwrightGrab>(node).TakeAway(); break;
            case "layer": hand.SetLayer(step.text, n[0]); break;
            case "part": Get<GripwrightGrab>(node).SetPart(step.text, n[0]); break;
            case "drive":
                var body = Get<Rigidbody>(node);
                body.Velocity = body.angularVelocity = new Vector3();
                Time.fixedDeltaTime = n[0];
                Playback.Current.Message("FixedUpdate");
                Said.Add($"drive {step.other}{Speeds(body.Velocity, body.angularVelocity)}");
                break;
            case "update":
                Update(n[0]);
                Said.AddRange(Hands.Select(each => $"choice {(int)each.side} {each.State.Choice}"));
                Report();
                break;
            case "measure": Measure(); break;
            default: throw new ArgumentException(step.act);
        }
    }

    /// <summary>A throw is read from the Rigidbody, where the player would see it.</summary>
    static void Listen(GripwrightGrab prop)
    {
        var body = Get<Rigidbody>(prop.transform);
        prop.Grabbed += hand => Said.Add($"grab {(int)hand.side} {prop.networkKey}");
        prop.Released += (hand, velocity) => Said.Add($"release {(int)hand.side} {prop.networkKey}{(velocity == null ? "" : Speeds(body.Velocity, body.angularVelocity))}");
        prop.DetentReached += (part, detent) => Said.Add($"detent {prop.networkKey} {part} {detent}");
    }

    /// <summary>The least microseconds of a whole update over some rounds, and the bytes that they all allocate.</summary>
    static void Measure()
    {
        const int Rounds = 20, Updates = 100;
        var method = typeof(Playback).GetMethod("LateUpdate", BindingFlags.Instance | BindingFlags.NonPublic);
        var update = (Action)Delegate.CreateDelegate(typeof(Action), Playback.Current, method);
        var watch = Stopwatch.StartNew();
        var least = long.MaxValue;
        update();
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var round = 0; round < Rounds; round++)
        {
            watch.Restart();
            for (var count = 0; count < Updates; count++) update();
            least = Math.Min(least, watch.ElapsedTicks);
        }
        var bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Said.Add($"measured {least * 1000000 / Stopwatch.Frequency / Updates} {bytes}");
    }
}
