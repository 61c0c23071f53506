class_name XRToolsGrabPoint
extends Marker3D

@export var enabled := true
