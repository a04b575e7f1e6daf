# The field of apps/showcase/field.c. Every figure is shared with that, the random numbers and their order included.
extends RefCounted

enum Shape { BALL, FIR, RING, POD }

const HALF_SIDE_M := 200.0
const PATH_HALF_WIDTH_M := 1.5
const SIDES := 32
const RINGS := 16
const FIRST_METAL := 6
const COLORS: Array[Color] = [
	Color(0.8, 0.25, 0.2), Color(0.25, 0.6, 0.25), Color(0.25, 0.35, 0.8), Color(0.8, 0.75, 0.3),
	Color(0.7, 0.7, 0.7), Color(0.55, 0.35, 0.2), Color(0.9, 0.7, 0.4), Color(0.8, 0.8, 0.85),
]
const LAMP_COLORS: Array[Color] = [Color(1, 0.3, 0.2), Color(0.2, 1, 0.3), Color(0.3, 0.4, 1), Color(1, 0.8, 0.3)]

var random_state: int


static func plain_material(color: Color, roughness: float, is_metal: bool) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.roughness = roughness
	material.metallic = float(is_metal)
	return material


# With the angles that Godot's own importer uses.
static func with_levels(source: ImporterMesh) -> ArrayMesh:
	source.generate_lods(60, 25, [])
	return source.get_mesh()


func build(viewport: Viewport, crowd: RefCounted, object_count: int, lamp_count: int) -> void:
	var kinds: Array[Mesh] = []
	for i in COLORS.size():
		var material := plain_material(COLORS[i], 0.9 - 0.08 * i, i >= FIRST_METAL)
		for shape: Shape in Shape.values():
			kinds.append(make_mesh(shape, material))

	random_state = 1
	for i in object_count:
		var x := between(-HALF_SIDE_M, HALF_SIDE_M)
		var z := between(-HALF_SIDE_M, HALF_SIDE_M)
		var turned := Basis(Vector3.UP, between(0, TAU))
		var scale := between(0.7, 1.5)
		if absf(x) < PATH_HALF_WIDTH_M:
			x += 2 * PATH_HALF_WIDTH_M * (-1 if x < 0 else 1)
		crowd.place(kinds[i % kinds.size()], Transform3D(turned * scale, Vector3(x, 0, z)))

	random_state = 2
	for i in lamp_count:
		viewport.add_child(make_lamp(LAMP_COLORS[i % LAMP_COLORS.size()]))


func between(low: float, high: float) -> float:
	random_state = (1664525 * random_state + 1013904223) % (1 << 32)
	return lerpf(low, high, float(random_state) / (1 << 32))


func make_lamp(color: Color) -> OmniLight3D:
	var lamp := OmniLight3D.new()
	lamp.position.x = between(-50, 50)
	lamp.position.y = 1.5
	lamp.position.z = between(-5, -105)
	lamp.light_color = color
	lamp.light_energy = 4
	lamp.omni_range = 8
	lamp.omni_attenuation = 2
	return lamp


# The radius and the height, `turns` round the axis and a share `along` the outline.
func outline(shape: Shape, turns: float, along: float) -> Vector2:
	match shape:
		Shape.BALL:
			return Vector2(sin(PI * along), 1 - cos(PI * along)) / 2
		Shape.FIR:
			return Vector2((1 - along) * (0.5 + sin(8 * PI * along) / 8), 2 * along)
		Shape.RING:
			return Vector2(0.4, 0.15) + 0.15 * Vector2(sin(TAU * along), -cos(TAU * along))
	return Vector2(sin(PI * along) * (0.3 + 0.06 * cos(4 * TAU * turns)), 0.8 * (1 - cos(PI * along)))


func point_on(shape: Shape, turns: float, along: float) -> Vector3:
	var at := outline(shape, turns, along)
	return Vector3(at.x * cos(TAU * turns), at.y, at.x * sin(TAU * turns))


func normal_on(shape: Shape, turns: float, along: float) -> Vector3:
	const STEP := 0.005
	along = clampf(along, 2 * STEP, 1 - 2 * STEP)
	var up := point_on(shape, turns, along - STEP).direction_to(point_on(shape, turns, along + STEP))
	var round_it := point_on(shape, turns - STEP, along).direction_to(point_on(shape, turns + STEP, along))
	return up.cross(round_it).normalized()


func make_mesh(shape: Shape, material: Material) -> ArrayMesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for ring in RINGS + 1:
		for side in SIDES + 1:
			surface.set_normal(normal_on(shape, float(side) / SIDES, float(ring) / RINGS))
			surface.add_vertex(point_on(shape, float(side) / SIDES, float(ring) / RINGS))
	for ring in RINGS:
		for side in SIDES:
			for offset: int in [0, 1, SIDES + 1, 1, SIDES + 2, SIDES + 1]:
				surface.add_index(ring * (SIDES + 1) + side + offset)

	var source := ImporterMesh.new()
	source.add_surface(Mesh.PRIMITIVE_TRIANGLES, surface.commit_to_arrays(), [], {}, material)
	return with_levels(source)
