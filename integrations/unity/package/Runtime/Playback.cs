using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Gripwright
{
    /// <summary>
    /// The one runtime of a running game. It makes itself, and plays all hands and props after the Animator, the
    /// toolkit and the game's own scripts.
    /// </summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(10000)]
    sealed class Playback : MonoBehaviour
    {
        static Playback current;

        public readonly World World = new World();
        public readonly List<GripwrightHand> Hands = new List<GripwrightHand>();
        public readonly List<GripwrightGrab> Props = new List<GripwrightGrab>();
        readonly List<GrabEvent> events = new List<GrabEvent>();
        /// <summary>Those that were disabled since the last update, whose releases are still to come.</summary>
        readonly List<GripwrightHand> leftHands = new List<GripwrightHand>();
        readonly List<GripwrightGrab> leftProps = new List<GripwrightGrab>();
        readonly HashSet<TextAsset> packs = new HashSet<TextAsset>();
        /// <summary>Props with no key of their own get one from here on.</summary>
        int nextKey = 1 << 30;

        public bool HasPack { get; private set; }

        public static Playback Current
        {
            get
            {
                if (current != null) return current;
                current = new GameObject("Gripwright").AddComponent<Playback>();
                DontDestroyOnLoad(current.gameObject);
                return current;
            }
        }

        /// <summary>A pack adds the props that the runtime lacks. The first also gives the rig and the free poses.</summary>
        public void AddPack(TextAsset asset, System.Func<byte[]> bytes)
        {
            if (packs.Contains(asset)) return;
            World.AddPack(bytes());
            packs.Add(asset);
            HasPack = true;
        }

        public int NewKey() => nextKey++;

        /// <summary>A left and a right hand under one root, both local or both remote, are one player's.</summary>
        public int NumberFor(GripwrightHand hand)
        {
            var side = (int)hand.side;
            var mate = Hands.FirstOrDefault(other => other.transform.root == hand.transform.root && other.IsRemote == hand.IsRemote
                && other.side != hand.side && Hands.All(third => third.Number != (other.Number ^ 1)));
            if (mate != null) return mate.Number ^ 1;
            var player = 0;
            while (Hands.Concat(leftHands).Any(other => other.Number / 2 == player)) player++;
            return 2 * player + side;
        }

        public void Remove(GripwrightHand hand)
        {
            World.RemoveHand(hand.Number);
            Hands.Remove(hand);
            leftHands.Add(hand);
        }

        public void Remove(GripwrightGrab prop)
        {
            World.RemoveProp(prop.Key);
            Props.Remove(prop);
            leftProps.Add(prop);
        }

        public GripwrightGrab Prop(int key) => Find(Props, key) ?? Find(leftProps, key);

        static GripwrightGrab Find(List<GripwrightGrab> props, int key)
        {
            foreach (var prop in props) if (prop.Key == key) return prop;
            return null;
        }

        static GripwrightHand Find(List<GripwrightHand> hands, int number)
        {
            foreach (var hand in hands) if (hand.Number == number) return hand;
            return null;
        }

        void OnEnable() => Application.onBeforeRender += DrawAgain;

        void OnDisable() => Application.onBeforeRender -= DrawAgain;

        void FixedUpdate()
        {
            foreach (var prop in Props) prop.Drive(Time.fixedDeltaTime);
        }

        void LateUpdate()
        {
            foreach (var hand in Hands) hand.FollowJump(Time.unscaledDeltaTime);
            foreach (var prop in Props) prop.Sense();
            foreach (var hand in Hands) hand.Sense();
            World.Update(Time.unscaledDeltaTime, events);
            foreach (var prop in Props) prop.Draw();
            foreach (var hand in Hands) hand.Draw(Time.unscaledDeltaTime);
            int handsGone = leftHands.Count, propsGone = leftProps.Count;
            foreach (var each in events) Report(each);
            foreach (var prop in Props) prop.CheckHolder();
            leftHands.RemoveRange(0, handsGone);
            leftProps.RemoveRange(0, propsGone);
        }

        /// <summary>A game's handler that throws does not keep the frame's other events from theirs.</summary>
        void Report(GrabEvent each)
        {
            var prop = Prop(each.Prop);
            var hand = Find(Hands, each.Hand) ?? Find(leftHands, each.Hand);
            try
            {
                if (each.Kind == EventKind.Detent) prop?.OnDetent(each.Id, each.Detent);
                else if (each.Kind == EventKind.Grab) prop?.OnGrab(hand);
                else prop?.OnRelease(hand, each.Kind == EventKind.Throw ? each.Velocity : (Velocity?)null);
            }
            catch (System.Exception error)
            {
                Debug.LogException(error, prop);
            }
        }

        /// <summary>A controller moves once more before it is drawn, and would take a hand below it off its prop.</summary>
        [BeforeRenderOrder(10000)]
        void DrawAgain()
        {
            foreach (var hand in Hands) hand.KeepPlace();
        }
    }
}
