schema: ghost.package/v1
id: ferry
cover: brand
