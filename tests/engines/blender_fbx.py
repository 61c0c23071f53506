"""Imports each clip of jobs.json into Blender, and writes its bones' places to played.json."""

import json
from pathlib import Path

import bpy  # type: ignore[import-not-found]


def places(file: str, names: list[str]) -> list[list[float]]:
    """In glTF's axes."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=file)
    bpy.context.scene.frame_set(2)
    heads = {
        bone.name: armature.matrix_world @ bone.head
        for armature in bpy.data.objects
        if armature.type == "ARMATURE"
        for bone in armature.pose.bones
    }
    return [[heads[name].x, heads[name].z, -heads[name].y] for name in names]


jobs = json.loads(Path("jobs.json").read_text("utf-8"))
Path("played.json").write_text(json.dumps([places(job["file"], job["names"]) for job in jobs]))
