group: compute

kinds:
  azurerm_capacity_*: Capacity*
  azurerm_dedicated_*: Dedicated*
  azurerm_disk_*: Disk*
  azurerm_gallery_*: Gallery*
  azurerm_linux_virtual_*: LinuxVirtual*
  azurerm_managed_*: Managed*
  azurerm_shared_*: Shared*
  azurerm_virtual_machine_*: VirtualMachine*
  azurerm_windows_virtual_*: WindowsVirtual*
  azurerm_availability_set: AvailabilitySet
  azurerm_image: Image
  azurerm_orchestrated_virtual_machine_scale_set: OrchestratedVirtualMachineScaleSet
  azurerm_proximity_placement_group: ProximityPlacementGroup
  azurerm_restore_point_collection: RestorePointCollection
  azurerm_snapshot: Snapshot
  azurerm_ssh_public_key: SSHPublicKey

versions:
  azurerm_capacity_reservation: {cluster: v1beta2}
  azurerm_disk_encryption_set: {cluster: v1beta2}
  azurerm_gallery_application_version: {cluster: v1beta2}
  azurerm_image: {cluster: v1beta2}
  azurerm_linux_virtual_machine: {cluster: v1beta2}
  azurerm_linux_virtual_machine_scale_set: {cluster: v1beta2}
  azurerm_managed_disk: {cluster: v1beta2}
  azurerm_orchestrated_virtual_machine_scale_set: {cluster: v1beta2}
  azurerm_shared_image: {cluster: v1beta2}
  azurerm_shared_image_gallery: {cluster: v1beta2}
  azurerm_snapshot: {cluster: v1beta2}
  azurerm_virtual_machine_extension: {cluster: v1beta2}
  azurerm_virtual_machine_run_command: {cluster: v1beta2}
  azurerm_windows_virtual_machine: {cluster: v1beta2}
  azurerm_windows_virtual_machine_scale_set: {cluster: v1beta2}

externalNames:
  azurerm_availability_set:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/availabilitySets/{externalName}"
  azurerm_capacity_reservation:
    argument: name
    id: "{capacity_reservation_group_id}/capacityReservations/{externalName}"
  azurerm_capacity_reservation_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/capacityReservationGroups/{externalName}"
  azurerm_dedicated_host:
    argument: name
    id: "{dedicated_host_group_id}/hosts/{externalName}"
  azurerm_disk_access:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/diskAccesses/{externalName}"
  azurerm_disk_encryption_set:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/diskEncryptionSets/{externalName}"
  azurerm_gallery_application:
    argument: name
    id: "{gallery_id}/applications/{externalName}"
  azurerm_image:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/images/{externalName}"
  azurerm_linux_virtual_machine:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachines/{externalName}"
  azurerm_linux_virtual_machine_scale_set:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachineScaleSets/{externalName}"
  azurerm_managed_disk:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/disks/{externalName}"
  azurerm_orchestrated_virtual_machine_scale_set:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachineScaleSets/{externalName}"
  azurerm_proximity_placement_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/proximityPlacementGroups/{externalName}"
  azurerm_shared_image:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/galleries/{gallery_name}/images/{externalName}"
  azurerm_shared_image_gallery:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/galleries/{externalName}"
  azurerm_snapshot:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/snapshots/{externalName}"
  azurerm_ssh_public_key:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/sshPublicKeys/{externalName}"
  azurerm_virtual_machine_extension:
    argument: name
    id: "{virtual_machine_id}/extensions/{externalName}"
  azurerm_virtual_machine_run_command:
    argument: name
    id: "{virtual_machine_id}/runCommands/{externalName}"
  azurerm_virtual_machine_scale_set_standby_pool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StandbyPool/standbyVirtualMachinePools/{externalName}"
  azurerm_windows_virtual_machine:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachines/{externalName}"
  azurerm_windows_virtual_machine_scale_set:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Compute/virtualMachineScaleSets/{externalName}"

references:
  azurerm_capacity_reservation:
    capacity_reservation_group_id: azurerm_capacity_reservation_group.id
  azurerm_disk_encryption_set:
    key_vault_key_id: azurerm_key_vault_key.id
  azurerm_gallery_application:
    gallery_id: azurerm_shared_image_gallery.id
  azurerm_gallery_application_version:
    gallery_application_id: azurerm_gallery_application.id
    source.media_link: azurerm_storage_blob.id
    target_region.name: azurerm_gallery_application.location
  azurerm_linux_virtual_machine:
    network_interface_ids: azurerm_network_interface.id
  azurerm_managed_disk:
    source_resource_id: azurerm_managed_disk.id
  azurerm_managed_disk_sas_token:
    managed_disk_id: azurerm_managed_disk.id
  azurerm_shared_image:
    gallery_name: azurerm_shared_image_gallery
  azurerm_snapshot:
    source_uri: azurerm_managed_disk.id
  azurerm_virtual_machine_data_disk_attachment:
    managed_disk_id: azurerm_managed_disk.id
    virtual_machine_id: azurerm_linux_virtual_machine.id
  azurerm_virtual_machine_extension:
    virtual_machine_id: azurerm_linux_virtual_machine.id
  azurerm_virtual_machine_run_command:
    error_blob_uri: azurerm_storage_blob.id
    output_blob_uri: azurerm_storage_blob.id
    source.script_uri: azurerm_storage_blob.id
    virtual_machine_id: azurerm_linux_virtual_machine.id
  azurerm_virtual_machine_scale_set_standby_pool:
    attached_virtual_machine_scale_set_id: azurerm_orchestrated_virtual_machine_scale_set.id
  azurerm_windows_virtual_machine:
    network_interface_ids: azurerm_network_interface.id
