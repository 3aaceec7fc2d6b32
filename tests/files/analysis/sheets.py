"""The import settings of a texture that holds the sprites Idle (111) and Run (222)."""

SHEET = """\
TextureImporter:
  maxTextureSize: 2048
  spriteMode: 2
  textureType: 8
  spriteSheet:
    sprites:
    - name: Idle
      pivot: {x: .5, y: 0}
      internalID: 111
    - name: Run
      pivot: {x: 1, y: 1}
      internalID: 222
"""
