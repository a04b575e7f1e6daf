# Places the models of a world file that bench/village wrote. They get levels of detail and mips, as in Godot's editor.
extends RefCounted

const Field := preload("res://field.gd")


static func build(path: String, crowd: RefCounted) -> bool:
	var world: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if world is not Dictionary:
		printerr(path, " is missing, or is not plain JSON.")
		return false

	for object: Dictionary in world.objects:
		if "model" in object and not place_model(path.get_base_dir().path_join(object.model), object.at, crowd):
			printerr(object.model, " could not be loaded.")
			return false
	return true


# Each of `places` is x, y, z, degrees about Y and a scale.
static func place_model(path: String, places: Array, crowd: RefCounted) -> bool:
	var file := GLTFState.new()
	if GLTFDocument.new().append_from_file(path, file) != OK:
		return false

	for texture: ImageTexture in file.get_images():
		var image := texture.get_image()
		image.generate_mipmaps()
		texture.set_image(image)

	var nodes := file.get_nodes()
	for node in nodes:
		if node.mesh < 0:
			continue
		var mesh := Field.with_levels(file.get_meshes()[node.mesh].mesh)
		var in_model := model_from_node(nodes, node)
		for at: Array in places:
			var turned := Basis(Vector3.UP, deg_to_rad(at[3])) * float(at[4])
			crowd.place(mesh, Transform3D(turned, Vector3(at[0], at[1], at[2])) * in_model)
	return true


static func model_from_node(nodes: Array[GLTFNode], node: GLTFNode) -> Transform3D:
	return node.xform if node.parent < 0 else model_from_node(nodes, nodes[node.parent]) * node.xform
