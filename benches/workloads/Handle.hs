{-# LANGUAGE BangPatterns #-}

-- | Gives direct code the same handles that generated code has.
module Handle (Handle (Null), number, newHandle, readHandle, releaseHandle, writeHandle) where

import Data.IORef (IORef, newIORef, readIORef, writeIORef)
import Data.Unique (hashUnique, newUnique)

data Handle a = Null | Handle !Int !(IORef a)

instance Eq (Handle a) where
    a == b = number a == number b

instance Ord (Handle a) where
    compare a b = compare (number a) (number b)

number :: Handle a -> Int
number Null = 0
number (Handle own _) = own

newHandle :: a -> IO (Handle a)
newHandle !value = do
    own <- newUnique
    cell <- newIORef value
    pure $! Handle (hashUnique own) cell

readHandle :: Handle a -> IO a
readHandle Null = fail "null handle"
readHandle (Handle _ cell) = readIORef cell

writeHandle :: Handle a -> a -> IO ()
writeHandle Null _ = pure ()
writeHandle (Handle _ cell) !value = writeIORef cell value

-- | Direct code does not lock its handles.
releaseHandle :: Handle a -> IO ()
releaseHandle _ = pure ()
