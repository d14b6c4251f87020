"""In place of PyInstaller's own hook, which takes all of torch, and its source besides."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

from installers import torch_parts

hiddenimports = torch_parts.find().loaded
module_collection_mode = dict.fromkeys(torch_parts.find().read, "pyz+py")
binaries = collect_dynamic_libs("torch", search_patterns=["*.dll", "*.dylib", "lib*.so", "lib*.so.*"])
datas = collect_data_files("torch", includes=["bin/torch_shm_manager"])
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]
