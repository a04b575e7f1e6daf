# Draws the field, or the village, off screen; prints the median times as a line of JSON; and saves the last frame.
extends Node

const Crowd := preload("res://crowd.gd")
const Field := preload("res://field.gd")
const Village := preload("res://village.gd")

const FIRST_TIMED_FRAME := 20
const COMPILING_MS := 5000 # Godot makes its specialised pipelines in the background.
const WALKING_M_PER_FRAME := 0.02

# Each is also a flag, as in `--width 640`. With a `world`, the field's `instances` and `lights` are not used.
var options := {
	width = 1920, height = 1080, frames = 100, out = "godot.png",
	mode = "rid", instances = 10000, lights = 256, world = "",
}

var viewport := SubViewport.new()
var camera := Camera3D.new()
var crowd: Crowd
var first_frame_ms := 0
var frame := 0
var times := {wall_ms = [], gpu_ms = [], cpu_submit_ms = []}


func _ready() -> void:
	RenderingServer.render_loop_enabled = false
	if not read_flags():
		finish(2)
		return

	open_viewport()
	add_camera()
	add_sun()
	add_ground()
	crowd = Crowd.new(viewport.find_world_3d().scenario, options.mode == "multimesh")
	if options.world == "":
		Field.new().build(viewport, crowd, options.instances, options.lights)
	elif not Village.build(from_caller(options.world), crowd):
		finish(1)
	crowd.close()


func _process(_delta: float) -> void:
	var began_us := Time.get_ticks_usec()
	camera.position.z = -WALKING_M_PER_FRAME * frame
	camera.force_update_transform()
	RenderingServer.force_draw(true, 1.0 / 60)
	var wall_ms := (Time.get_ticks_usec() - began_us) / 1000.0

	first_frame_ms = first_frame_ms if first_frame_ms else Time.get_ticks_msec()
	if Time.get_ticks_msec() < first_frame_ms + COMPILING_MS:
		return

	if frame >= FIRST_TIMED_FRAME:
		var drawn := viewport.get_viewport_rid()
		times.wall_ms.append(wall_ms)
		times.gpu_ms.append(RenderingServer.viewport_get_measured_render_time_gpu(drawn))
		times.cpu_submit_ms.append(
			RenderingServer.viewport_get_measured_render_time_cpu(drawn) + RenderingServer.get_frame_setup_time_cpu())
	frame += 1
	if frame == FIRST_TIMED_FRAME + options.frames:
		report()
		finish(int(viewport.get_texture().get_image().save_png(from_caller(options.out)) != OK))


func read_flags() -> bool:
	var words := OS.get_cmdline_user_args()
	for i in range(0, words.size(), 2):
		var key := words[i].trim_prefix("--")
		if key not in options or i + 1 == words.size():
			printerr("There is no flag ", words[i], ", or it lacks its value. The flags are ", options.keys())
			return false
		options[key] = type_convert(words[i + 1], typeof(options[key]))
	return true


# Godot has changed to the project's folder.
func from_caller(path: String) -> String:
	return path if path.is_absolute_path() else OS.get_environment("PEER_CWD").path_join(path)


func open_viewport() -> void:
	get_viewport().disable_3d = true
	viewport.size = Vector2i(options.width, options.height)
	viewport.own_world_3d = true
	viewport.use_taa = true
	viewport.positional_shadow_atlas_size = 0
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	RenderingServer.viewport_set_measure_render_time(viewport.get_viewport_rid(), true)


func add_camera() -> void:
	var look := Environment.new()
	look.background_mode = Environment.BG_COLOR
	look.background_color = Color(0.45, 0.6, 0.8)
	look.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	look.ambient_light_color = Color(0.35, 0.4, 0.5)
	look.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	look.ssao_enabled = true
	look.glow_enabled = true
	look.glow_bloom = 0.1
	look.tonemap_mode = Environment.TONE_MAPPER_ACES
	look.tonemap_white = 6

	camera.environment = look
	camera.set_perspective(60, 0.1, 600)
	camera.position.y = 2
	camera.rotation.x = -0.1
	viewport.add_child(camera)


func add_sun() -> void:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(Vector3(-0.7, -0.55, -0.3))
	sun.light_energy = 1.2
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 200
	sun.directional_shadow_split_1 = 0.0523
	sun.directional_shadow_split_2 = 0.1175
	sun.directional_shadow_split_3 = 0.2694
	viewport.add_child(sun)


func add_ground() -> void:
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * 2 * Field.HALF_SIDE_M
	plane.material = Field.plain_material(Color(0.5, 0.5, 0.45), 0.9, false)

	var ground := MeshInstance3D.new()
	ground.mesh = plane
	ground.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	viewport.add_child(ground)


func report() -> void:
	var line := {godot = Engine.get_version_info().string, device = RenderingServer.get_video_adapter_name()}
	for key: String in times:
		times[key].sort()
		line[key] = snappedf(times[key][options.frames / 2], 0.001)
	line.triangles = viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
	print(JSON.stringify(line, "", false))


func finish(status: int) -> void:
	set_process(false)
	if crowd:
		crowd.free_instances()
	get_tree().quit(status)
