using System.Collections.Generic;
using UnityEngine;

namespace Gripwright
{
    /// <summary>The transforms of a prop's moving parts.</summary>
    sealed class PropParts
    {
        sealed class Part
        {
            public Transform Node;
            public int Index;
            /// <summary>At rest.</summary>
            public Affine PropFromNode, ParentFromProp;
            public bool HasMoved;
        }

        public readonly List<string> Names = new List<string>();
        public readonly PartState[] States = new PartState[World.MaxParts];
        readonly List<Part> parts = new List<Part>();

        public PropParts(World world, int key, Transform body, Affine bodyFromProp)
        {
            for (string name; (name = world.Name(NameList.Parts, key, Names.Count)) != null;) Names.Add(name);
            foreach (var node in body.GetComponentsInChildren<Transform>(true))
            {
                // A mesh often has its parent's name, and must not move twice.
                if (node == body || !Names.Contains(node.name) || (node.parent != body && node.parent.name == node.name)) continue;
                parts.Add(new Part
                {
                    Node = node,
                    Index = Names.IndexOf(node.name),
                    PropFromNode = bodyFromProp.Inverse * body.FromDescendant(node),
                    ParentFromProp = body.FromDescendant(node.parent).Inverse * bodyFromProp,
                });
            }
        }

        /// <summary>A part at rest is left to the game.</summary>
        public void Draw(World world, int key, Transform body, Affine bodyFromProp)
        {
            if (Names.Count == 0) return;
            world.Parts(key, States);
            foreach (var part in parts)
            {
                var state = States[part.Index];
                var moves = state.Value != 0 || state.Parent >= 0;
                if (part.Node == null || !(moves || part.HasMoved)) continue;
                part.HasMoved = moves;
                var parentFromProp = state.Parent >= 0 ? body.FromDescendant(part.Node.parent).Inverse * bodyFromProp : part.ParentFromProp;
                part.Node.SetLocal(Trs.From(parentFromProp * state.PropFromRest.ToAffine() * part.PropFromNode, part.Node.localScale.ToVec()));
            }
        }

        public void Rest()
        {
            foreach (var part in parts)
                if (part.Node != null && part.HasMoved) part.Node.SetLocal(Trs.From(part.ParentFromProp * part.PropFromNode, part.Node.localScale.ToVec()));
        }
    }
}
