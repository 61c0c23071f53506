using System;

namespace Gripwright
{
    /// <summary>
    /// A prop on its way into a hand, and in it. The prop's matrix is split into a rigid body and the
    /// stretch that is left, so that the stretch never reaches the hand.
    /// </summary>
    sealed class Grasp
    {
        /// <summary>When grips are ranked, a radian of turning counts as this many metres of travel.</summary>
        const double MetresInARadian = 0.05;

        public GripData Grip;
        public HoldData Hold;
        BoundHand hand;
        Rigid bodyFromGrasp, graspFromBodyAtStart;
        Quat? bodyFromAim;
        Transition transition;

        /// <summary>The grip that the hand is nearest to, or null if the prop has none for it.</summary>
        /// <param name="other">The grip that the first hand holds, or null if this is the first.</param>
        public static Grasp Nearest(PropData prop, BoundHand hand, Affine worldFromFile, Rigid worldFromBody, GripData other)
        {
            if (!worldFromFile.IsInvertible || !hand.WorldFromHand.IsInvertible) return null;
            var bodyFromFile = worldFromBody.Inverse.Matrix * worldFromFile;
            Grasp nearest = null;
            var least = double.PositiveInfinity;
            foreach (var grip in prop.grips)
                foreach (var hold in grip.holds)
                {
                    if (grip.supports && (other == null || !(string.IsNullOrEmpty(grip.with) || grip.with == other.name))) continue;
                    // The scene is left-handed, so the prop as it was modelled is a reflection of its file.
                    if (!hand.Plays(prop, hold) || hold.reflected == worldFromFile.Reflects) continue;
                    var grasp = new Grasp { Grip = grip, Hold = hold, hand = hand, bodyFromGrasp = Frame(bodyFromFile, hold.onProp) };
                    if (hold.aim != null && hold.aim.Length == 6)
                        grasp.bodyFromAim = Quat.FromAxes(bodyFromFile.Along(Vec.At(hold.aim, 0)), bodyFromFile.Along(Vec.At(hold.aim, 3)));
                    Rigid inHand = Frame(hand.WorldFromHand, hold.inHand), onProp = worldFromBody * grasp.bodyFromGrasp;
                    var cost = inHand.Position.Distance(onProp.Position) + inHand.Rotation.Angle(onProp.Rotation) * MetresInARadian;
                    if (cost >= least) continue;
                    least = cost;
                    nearest = grasp;
                }
            return nearest;
        }

        /// <summary>Starts the prop on its way from where it is.</summary>
        /// <param name="worldFromAim">Gives the controller's forward as x and its up as y. With null, nothing is turned.</param>
        public void Begin(Rigid worldFromBody, Func<Quat> worldFromAim, double now)
        {
            graspFromBodyAtStart = WorldFromGrasp(now).Inverse * worldFromBody;
            transition = new Transition(Grip, now);
            if (bodyFromAim.HasValue && worldFromAim != null)
                hand.Turn.Begin(worldFromHand => TurnOnto(worldFromAim(), worldFromHand), Grip, now);
        }

        /// <summary>The hand no longer carries the prop, and turns back.</summary>
        public void End(double now) => hand.Turn.Begin(null, Grip, now);

        /// <summary>The turn about the grasp, in hand space, that puts the prop's aim on the controller's.</summary>
        Rigid TurnOnto(Quat worldFromAim, Affine worldFromHand)
        {
            var held = Frame(worldFromHand, Hold.inHand).Rotation * bodyFromGrasp.Rotation.Inverse * bodyFromAim.Value;
            var inHand = worldFromHand.Inverse * new Rigid(Vec.Zero, worldFromAim * held.Inverse).Matrix * worldFromHand;
            var turn = Quat.FromAxes(inHand.X, inHand.Y);
            var centre = Vec.At(Hold.inHand, 0);
            return new Rigid(centre - turn * centre, turn);
        }

        /// <summary>The grasp's centre travels in a line, and the prop turns about it.</summary>
        public Rigid WorldFromBody(double now)
        {
            var weight = transition.Weight(now);
            var rotation = graspFromBodyAtStart.Rotation.Slerp(bodyFromGrasp.Rotation.Inverse, weight);
            var centre = (graspFromBodyAtStart * bodyFromGrasp.Position).Lerp(Vec.Zero, weight);
            return WorldFromGrasp(now) * new Rigid(centre - rotation * bodyFromGrasp.Position, rotation);
        }

        Rigid WorldFromGrasp(double now) => Frame(hand.Turn.WorldFromHand(now), Hold.inHand);

        static Rigid Frame(Affine matrix, double[] grasp) => new Rigid(
            matrix * Vec.At(grasp, 0), Quat.FromAxes(matrix.Along(Vec.At(grasp, 3)), matrix.Normal(Vec.At(grasp, 6))));
    }
}
