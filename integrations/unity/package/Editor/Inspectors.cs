using System.Collections.Generic;
using UnityEditor;

namespace Gripwright
{
    /// <summary>The usual fields, under whatever keeps the component from working.</summary>
    abstract class ProblemsInspector : Editor
    {
        protected abstract IEnumerable<string> Problems();

        public override void OnInspectorGUI()
        {
            foreach (var problem in Problems()) EditorGUILayout.HelpBox(char.ToUpperInvariant(problem[0]) + problem.Substring(1).TrimEnd('.') + ".", MessageType.Warning);
            DrawDefaultInspector();
        }
    }

    [CustomEditor(typeof(GripwrightGrab)), CanEditMultipleObjects]
    sealed class GrabInspector : ProblemsInspector
    {
        protected override IEnumerable<string> Problems() => ((GripwrightGrab)target).Problems();
    }

    [CustomEditor(typeof(GripwrightHand)), CanEditMultipleObjects]
    sealed class HandInspector : ProblemsInspector
    {
        protected override IEnumerable<string> Problems() => ((GripwrightHand)target).Problems();
    }
}
