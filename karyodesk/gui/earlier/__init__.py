"""The patient's earlier cases, beside the open one."""
