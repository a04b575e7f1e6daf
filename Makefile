# A thin front for CMake and the scripts. docs/building.md describes the targets.
BUILD ?= build
CMAKE_FLAGS ?=

configure = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)

PREFIX ?= /usr/local

.PHONY: all demo install deb test test-install fuzz lint format clean
.NOTPARALLEL:

all:
	@scripts/setup build
	@test -f $(BUILD)/build.ninja -a -z "$(CMAKE_FLAGS)" || $(configure) -DQIANLI_TESTS=OFF
	@cmake --build $(BUILD) --target qianli_program qianli_static qianli_man_page
	@scripts/setup-driver $(BUILD)/qianli

demo: all
	@scripts/demo $(BUILD)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

deb: all
	@scripts/setup package
	cd $(BUILD) && cpack

test-install: deb
	@scripts/setup test
	scripts/check-install $(BUILD)

test:
	@scripts/setup build test
	@$(configure) -DQIANLI_TESTS=ON
	@cmake --build $(BUILD)
	@scripts/setup-driver $(BUILD)/qianli
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel 2 || \
	    { grep -B4 -A1 -E '^(\[  ERROR   \]|\[  FAILED  \]|FAILED:)' $(BUILD)/Testing/Temporary/LastTest.log; exit 1; }

fuzz:
	@scripts/setup build test fuzz
	@scripts/fuzz $(BUILD)/fuzz

lint:
	@scripts/setup build test lint
	@scripts/lint $(BUILD)/lint

format:
	@scripts/setup lint
	@scripts/sources code | xargs clang-format -i

clean:
	rm -rf $(BUILD)
