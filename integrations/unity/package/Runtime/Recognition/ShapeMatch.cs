using System;
using System.Collections.Generic;
using System.Linq;

namespace Gripwright
{
    /// <summary>
    /// An exported shape, laid on imported meshes so that its landmarks fall on their vertices. The
    /// meshes are left-handed, and may have been turned, moved, scaled, reordered and welded.
    /// </summary>
    sealed class ShapeMatch
    {
        // In radii of the shape. Another triangulation moves its centre, and compression a vertex.
        const double CentreTolerance = 0.01, VertexTolerance = 0.001, Rounding = 0.00002;
        /// <summary>Bounds the search on a dense ball, where every pair of vertices is a candidate.</summary>
        const int MostGuesses = 50000;

        public Affine CloudFromShape;
        /// <summary>
        /// 0 is a perfect match. Of a symmetric prop's matches, the one whose texture and smallest
        /// details also agree has the fewest.
        /// </summary>
        public int Faults;

        /// <summary>The best match, or null if the meshes are not this shape.</summary>
        public static ShapeMatch Find(ShapeData shape, Cloud cloud)
        {
            if (!(cloud.Radius > 0)) return null;
            ShapeMatch best = null;
            foreach (var guess in QuarterTurns(shape, cloud).Concat(AnyTurns(shape, cloud)).Take(MostGuesses))
            {
                var match = Try(shape, cloud, guess);
                if (match != null && (best == null || match.Faults < best.Faults)) best = match;
                if (best?.Faults == 0) break;
            }
            return best;
        }

        /// <summary>The 24 ways to swap and flip axes into a left-handed space. The usual one is first.</summary>
        static IEnumerable<Affine> QuarterTurns(ShapeData shape, Cloud cloud)
        {
            var axes = new[] { new Vec(-1, 0, 0), new Vec(0, 1, 0), new Vec(0, 0, 1) }.SelectMany(axis => new[] { axis, axis * -1 }).ToList();
            var scale = cloud.Radius / shape.radius;
            foreach (var x in axes)
                foreach (var y in axes.Where(axis => axis.Dot(x) == 0))
                {
                    var turn = new Affine(x * scale, y * scale, y.Cross(x) * scale, Vec.Zero);
                    yield return new Affine(turn.X, turn.Y, turn.Z, cloud.Centre - turn * Vec.At(shape.centre, 0));
                }
        }

        /// <summary>Each pair of vertices that lies about the centre as the first two landmarks do.</summary>
        static IEnumerable<Affine> AnyTurns(ShapeData shape, Cloud cloud)
        {
            Vec centre = Vec.At(shape.centre, 0), a = Landmark(shape, 0), b = Landmark(shape, 1);
            var triangleFromShape = Affine.OnTriangle(centre, a, b, false).Inverse;
            Func<Vec, Vec, double, bool> areApart = (one, other, distance) =>
                Math.Abs(one.Distance(other) / cloud.Radius - distance / shape.radius) < CentreTolerance;
            var seconds = cloud.Distinct.Where(vertex => areApart(vertex, cloud.Centre, b.Distance(centre))).ToList();
            foreach (var first in cloud.Distinct.Where(vertex => areApart(vertex, cloud.Centre, a.Distance(centre))))
                foreach (var second in seconds.Where(vertex => areApart(vertex, first, a.Distance(b))))
                    yield return Affine.OnTriangle(cloud.Centre, first, second, true) * triangleFromShape;
        }

        /// <summary>Snaps a guess to three vertices, and counts the landmarks that then disagree.</summary>
        static ShapeMatch Try(ShapeData shape, Cloud cloud, Affine guess)
        {
            if (!guess.IsInvertible) return null;
            var corners = new Vec[3];
            for (var index = 0; index < 3; index++)
            {
                var corner = cloud.Nearest(guess * Landmark(shape, index), 3 * CentreTolerance * cloud.Radius);
                if (corner == null) return null;
                corners[index] = corner.Value;
            }
            var cloudFromShape = Affine.OnTriangle(corners[0], corners[1], corners[2], true)
                * Affine.OnTriangle(Landmark(shape, 0), Landmark(shape, 1), Landmark(shape, 2), false).Inverse;
            if (!cloudFromShape.IsInvertible) return null;

            int count = shape.landmarks.Length / 4, missing = 0, inexact = 0;
            var reach = VertexTolerance * cloud.Radius;
            for (var index = 0; index < count; index++)
            {
                var point = cloudFromShape * Landmark(shape, index);
                if (cloud.Nearest(point, Rounding * cloud.Radius, shape.landmarks[4 * index + 3]) != null) continue;
                inexact++;
                if (cloud.Nearest(point, reach, shape.landmarks[4 * index + 3]) != null) continue;
                if (cloud.Nearest(point, reach) != null) inexact++;
                else if (++missing > count / 32) return null;
            }
            var isLopsided = (cloudFromShape * Vec.At(shape.mean, 0)).Distance(cloud.Mean) > Rounding * cloud.Radius;
            return new ShapeMatch { CloudFromShape = cloudFromShape, Faults = (2 * missing + (isLopsided ? 1 : 0)) * (2 * count + 1) + inexact };
        }

        static Vec Landmark(ShapeData shape, int index) => Vec.At(shape.landmarks, 4 * index);
    }
}
