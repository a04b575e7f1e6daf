# Places many copies of meshes in one of Godot's two fast ways: an instance each, or a MultiMesh for each square.
extends RefCounted

const SQUARE_M := 50.0

var scenario: RID
var uses_multimeshes: bool
var groups := {} # From a mesh and a square to their transforms.
var resources: Array[Resource] = [] # The server does not keep them alive.
var instances: Array[RID] = []


func _init(world_scenario: RID, multimeshes: bool) -> void:
	scenario = world_scenario
	uses_multimeshes = multimeshes


func place(mesh: Mesh, transform: Transform3D) -> void:
	var square := Vector2i((Vector2(transform.origin.x, transform.origin.z) / SQUARE_M).floor())
	groups.get_or_add([mesh, square], []).append(transform)


func close() -> void:
	for key: Array in groups:
		if uses_multimeshes:
			add_instance(multimesh_of(key[0], groups[key]), Transform3D.IDENTITY)
		else:
			for transform: Transform3D in groups[key]:
				add_instance(key[0], transform)


func multimesh_of(mesh: Mesh, transforms: Array) -> MultiMesh:
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.mesh = mesh
	many.instance_count = transforms.size()
	for i in transforms.size():
		many.set_instance_transform(i, transforms[i])
	return many


func add_instance(drawn: Resource, transform: Transform3D) -> void:
	resources.append(drawn)
	instances.append(RenderingServer.instance_create2(drawn.get_rid(), scenario))
	RenderingServer.instance_set_transform(instances[-1], transform)


func free_instances() -> void:
	for instance in instances:
		RenderingServer.free_rid(instance)
	instances.clear()
