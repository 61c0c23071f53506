using System;
using System.Collections.Generic;
using System.Linq;

namespace Gripwright
{
    /// <summary>A mesh as it was imported.</summary>
    sealed class Surface
    {
        public Vec[] Vertices;
        /// <summary>Each vertex's first texture coordinate, which no importer flips. It may be empty.</summary>
        public double[] U;
        public int[] Triangles;

        public Surface Moved(Affine by) =>
            new Surface { Vertices = Vertices.Select(vertex => by * vertex).ToArray(), U = U, Triangles = Triangles };
    }

    /// <summary>Some meshes in one space, measured as <see cref="ShapeData"/> is.</summary>
    sealed class Cloud
    {
        /// <summary>Vertices are sorted along a direction in which no modeller lines them up.</summary>
        static readonly Vec Skew = new Vec(0.53, 0.31, 0.79).Unit;

        public readonly Vec Centre, Mean;
        public readonly double Radius;
        public readonly Vec[] Distinct;
        readonly Vec[] vertices;
        readonly double[] heights, us;

        public Cloud(List<Surface> surfaces)
        {
            var all = surfaces.SelectMany(surface => surface.Triangles.Distinct().Select(index =>
                    (point: surface.Vertices[index], u: index < surface.U.Length ? surface.U[index] : 0)))
                .OrderBy(vertex => vertex.point.Dot(Skew)).ToList();
            vertices = all.Select(vertex => vertex.point).ToArray();
            us = all.Select(vertex => vertex.u).ToArray();
            heights = vertices.Select(vertex => vertex.Dot(Skew)).ToArray();
            var sorted = vertices;
            Distinct = sorted.Where((vertex, index) => index == 0 || !vertex.IsExactly(sorted[index - 1])).ToArray();
            Mean = Distinct.Aggregate(Vec.Zero, (sum, vertex) => sum + vertex) * (1.0 / Distinct.Length);

            double area = 0, squares = 0;
            var moment = Vec.Zero;
            foreach (var surface in surfaces)
                for (var corner = 0; corner + 2 < surface.Triangles.Length; corner += 3)
                {
                    var a = surface.Vertices[surface.Triangles[corner]] - Mean;
                    var b = surface.Vertices[surface.Triangles[corner + 1]] - Mean;
                    var c = surface.Vertices[surface.Triangles[corner + 2]] - Mean;
                    var own = (b - a).Cross(c - a).Length;
                    var total = a + b + c;
                    area += own;
                    moment += total * (own / 3);
                    squares += (a.Dot(a) + b.Dot(b) + c.Dot(c) + total.Dot(total)) * own / 12;
                }
            var offset = moment * (1 / area);
            Centre = Mean + offset;
            Radius = Math.Sqrt(squares / area - offset.Dot(offset));
        }

        /// <summary>The nearest vertex within reach. Given a u, only vertices that have it count.</summary>
        public Vec? Nearest(Vec point, double reach, double? u = null)
        {
            var height = point.Dot(Skew);
            var first = Array.BinarySearch(heights, height - reach);
            Vec? nearest = null;
            for (var index = first < 0 ? ~first : first; index < heights.Length && heights[index] <= height + reach; index++)
            {
                var distance = vertices[index].Distance(point);
                if (distance > reach || (u.HasValue && Math.Abs(us[index] - u.Value) > 1e-3)) continue;
                nearest = vertices[index];
                reach = distance;
            }
            return nearest;
        }
    }
}
