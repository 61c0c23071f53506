class_name GripwrightPack
extends Resource
## A compiled library. It is a resource so that Godot exports it with the game.

@export_storage var base64 := ""
