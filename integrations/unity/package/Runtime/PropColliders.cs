using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Gripwright
{
    /// <summary>Gives the runtime a prop's colliders. A mesh counts as its convex hull, or if it cannot be read as its box.</summary>
    static class PropColliders
    {
        public static void Read(World world, int key, Transform body, Affine bodyFromProp)
        {
            var colliders = new List<ColliderData>();
            var points = new List<Vector3>();
            foreach (var collider in body.GetComponentsInChildren<Collider>(false).Where(each => each.enabled && !each.isTrigger))
            {
                var place = bodyFromProp.Inverse * body.FromDescendant(collider.transform);
                var data = new ColliderData { Kind = ColliderKind.ConvexHull };
                var before = points.Count;
                var sphere = collider as SphereCollider;
                var capsule = collider as CapsuleCollider;
                var box = collider as BoxCollider;
                var mesh = (collider as MeshCollider)?.sharedMesh;
                if (sphere != null)
                {
                    data.Kind = ColliderKind.Sphere;
                    data.Pose.position = (place * sphere.center.ToVec()).ToUnity();
                    data.Radius = (float)(sphere.radius * Math.Max(place.X.Length, Math.Max(place.Y.Length, place.Z.Length)));
                }
                else if (capsule != null)
                {
                    var axes = new[] { place.X, place.Y, place.Z };
                    var along = axes[capsule.direction];
                    var radius = capsule.radius * Math.Max(axes[(capsule.direction + 1) % 3].Length, axes[(capsule.direction + 2) % 3].Length);
                    var end = along.Unit * Math.Max(0, capsule.height * along.Length / 2 - radius);
                    data.Kind = ColliderKind.Capsule;
                    data.Radius = (float)radius;
                    points.AddRange(new[] { -1.0, 1.0 }.Select(sign => (place * capsule.center.ToVec() + end * sign).ToUnity()));
                }
                else if (box != null) data = Box(place, box.center.ToVec(), box.size.ToVec() * 0.5);
                else if (mesh == null) continue;
                else if (mesh.isReadable) points.AddRange(mesh.vertices.Select(vertex => (place * vertex.ToVec()).ToUnity()));
                else data = Box(place, mesh.bounds.center.ToVec(), mesh.bounds.max.ToVec() - mesh.bounds.center.ToVec());
                data.PointCount = points.Count - before;
                colliders.Add(data);
            }
            world.SetColliders(key, colliders, points);
        }

        static ColliderData Box(Affine place, Vec centre, Vec half) => new ColliderData
        {
            Kind = ColliderKind.Box,
            Pose = new Affine(place.X, place.Y, place.Z, place * centre).ToPose(),
            HalfSize = new Vec(Math.Abs(half.X) * place.X.Length, Math.Abs(half.Y) * place.Y.Length, Math.Abs(half.Z) * place.Z.Length).ToUnity(),
        };
    }
}
