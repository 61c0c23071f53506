## Plays each job of jobs.json, and writes where every bone and node then is to played.json.
extends SceneTree


func _process(_delta: float) -> bool:
	# Loaded late, since XR Tools compiles only once its autoloads exist.
	var jobs: RefCounted = (load("res://jobs.gd") as GDScript).new()
	var results := []
	for job: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		var stage := Node3D.new()
		root.add_child(stage)
		results.append(jobs.call(job.kind, job, stage))
		stage.free()
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	return true
